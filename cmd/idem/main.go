// Idem is a feed engine that shows each entry once and loses none.
// Run "idem help" for its commands.
package main

import (
	"os"
	_ "time/tzdata" // so that TZ works where the system has no zone files, as in the container

	"github.com/idemfeed/idem/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
