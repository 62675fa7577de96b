package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
)

type goEnv struct{ GOVERSION, GOMOD, GOWORK string }

func readEnv(ctx context.Context, dir string) (env goEnv, err error) {
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOVERSION", "GOMOD", "GOWORK")
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return env, errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return env, fmt.Errorf("the go command is needed to load packages: %w", err)
	}
	return env, json.Unmarshal(out, &env)
}

var goRelease = regexp.MustCompile(`go\d+\.\d+`)

// Release returns the "go1.N" within a toolchain's version, or "".
func Release(toolchain string) string { return goRelease.FindString(toolchain) }

// CheckToolchain fails if a toolchain is of a later release than built this
// program, whose type checker would then reject its standard library.
func CheckToolchain(toolchain string) error {
	theirs, ours := Release(toolchain), Release(runtime.Version())
	if ours == "" || version.Compare(theirs, ours) <= 0 {
		return nil
	}
	return fmt.Errorf("this binary was built with %s and cannot read code for your toolchain, %s; "+
		"rebuild it with that toolchain (`go install ./cmd/retrylint` in a clone) or download a newer release", ours, theirs)
}
