package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/drivertest"
)

type files = drivertest.Files

const actAsTool = "RETRYLINT_TEST_ACT_AS_TOOL"

// TestMain lets the go command use the test binary as its vet tool.
func TestMain(m *testing.M) {
	if os.Getenv(actAsTool) == "" {
		m.Run()
		return
	}
	dir, _ := os.Getwd()
	app := &App{Dir: dir, Stdout: os.Stdout, Stderr: os.Stderr, Rules: drivertest.Rules()}
	os.Exit(app.Run(context.Background(), os.Args[1:]))
}

type ran struct {
	status         int
	stdout, stderr string
}

// run runs the command with the stand-in rules.
func run(t *testing.T, dir string, args ...string) ran {
	t.Helper()
	var stdout, stderr strings.Builder
	app := &App{Dir: dir, Stdout: &stdout, Stderr: &stderr, Rules: drivertest.Rules()}
	status := app.Run(t.Context(), args)
	return ran{status, stdout.String(), stderr.String()}
}

func goCommand(t *testing.T, dir string, args ...string) ran {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), actAsTool+"=1")
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return ran{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func self(t *testing.T) string {
	t.Helper()
	name, err := os.Executable()
	require.NoError(t, err)
	return name
}

func vet(t *testing.T, dir string, args ...string) ran {
	t.Helper()
	return goCommand(t, dir, append([]string{"vet", "-vettool=" + self(t)}, args...)...)
}

var findingLine = regexp.MustCompile(`(?m)^(?:\./)?(\S+\.go:\d+):\d+: (\w+): `)

// findings returns "file:line rule" for each finding printed, sorted.
func (r ran) findings() []string {
	var found []string
	for _, match := range findingLine.FindAllStringSubmatch(r.stdout+r.stderr, -1) {
		found = append(found, match[1]+" "+match[2])
	}
	slices.Sort(found)
	return found
}

// eachDriver runs a test standalone and under go vet.
func eachDriver(t *testing.T, test func(t *testing.T, lint func(dir string, args ...string) ran)) {
	t.Helper()
	for name, driver := range map[string]func(*testing.T, string, ...string) ran{"standalone": run, "vet": vet} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, func(dir string, args ...string) ran { return driver(t, dir, append(args, "./...")...) })
		})
	}
}

// retry has a nojitter and an unbounded finding on line 6.
const retry = `package m

func Wait(int) {}

func retry() {
	for {
		Wait(1)
	}
}
`

// spin returns a file with an unbounded finding on line 4.
func spin(pkg, fn string) string {
	return "package " + pkg + "\n\nfunc " + fn + "() {\n\tfor {\n\t}\n}\n"
}
