package greader

// Paths lists the paths of the API's calls, so that tests can try each. One that
// ends in a slash takes the name of a stream.
func Paths() []string {
	paths := make([]string, len(routes))
	for i, route := range routes {
		paths[i] = route.path
	}
	return paths
}
