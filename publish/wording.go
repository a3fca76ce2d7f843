package publish

import (
	"fmt"
	"slices"
	"strings"
)

// sentences joins the parts that are not empty, each as a sentence.
func sentences(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	for i, part := range parts {
		parts[i] = strings.ToUpper(part[:1]) + strings.TrimSuffix(part[1:], ".") + "."
	}
	return strings.Join(parts, " ")
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
