package web

import (
	"maps"
	"slices"
)

// Patterns lets tests try every route, also those added later.
func Patterns() []string { return slices.Sorted(maps.Keys(routes())) }
