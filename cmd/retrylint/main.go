// Retrylint finds the retry code that causes outages, and fixes it.
//
// Run `retrylint -h` for its commands and flags.
package main

import (
	"os"

	"github.com/retrylint/retrylint/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
