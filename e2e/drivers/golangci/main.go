//go:build golangci

// Golangci is golangci-lint with the retrylint plugin, as `golangci-lint custom`
// would build it, but without cloning anything. The build tag keeps its two
// hundred modules out of ./... .
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/retrylint/retrylint/plugin"
)

func main() {
	// With no version, the binary's own digest salts the result cache.
	if err := commands.Execute(commands.BuildInfo{GoVersion: runtime.Version()}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitcodes.Failure)
	}
}
