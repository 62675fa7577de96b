// Package drivers tests the real binaries: retrylint alone, under go vet and
// inside golangci-lint.
package drivers

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

const repository = "../.."

// scratch holds the binaries and golangci-lint's cache.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "retrylint-drivers"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// binary returns a function that builds a program once, and returns its name.
func binary(name, dir string, args ...string) func(*testing.T) string {
	build := sync.OnceValues(func() ([]byte, error) {
		return exec.Command("go", append([]string{"build", "-C", dir, "-o", filepath.Join(scratch, name)}, args...)...).CombinedOutput()
	})
	return func(t *testing.T) string {
		t.Helper()
		out, err := build()
		require.NoError(t, err, "%s", out)
		return filepath.Join(scratch, name)
	}
}

var (
	retrylint = binary("retrylint", repository, "./cmd/retrylint")
	golangci  = binary("golangci-lint", ".", "-tags=golangci", "./golangci")
)

// A project is a copy of a module, outside the checkout.
type project struct {
	t   *testing.T
	dir string
	env []string
}

func copyOf(t *testing.T, module string) project {
	t.Helper()
	p := project{t, filepath.Join(t.TempDir(), "my project"), []string{"GOLANGCI_LINT_CACHE=" + filepath.Join(scratch, "cache")}}
	require.NoError(t, os.CopyFS(p.dir, os.DirFS(module)))
	return p
}

func (p project) write(name, content string) {
	p.t.Helper()
	require.NoError(p.t, os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o666))
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

// run returns a command's output and exit status.
func (p project) run(command ...string) (string, int) {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), command[0], command[1:]...)
	cmd.Dir = p.dir
	cmd.Env = append(cmd.Environ(), p.env...)
	out, err := cmd.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		require.NoError(p.t, err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (p project) must(command ...string) string {
	p.t.Helper()
	out, status := p.run(command...)
	require.Zero(p.t, status, "%s:\n%s", command, out)
	return out
}

var findingLine = regexp.MustCompile(`(?m)^(?:\./)?(\S+\.go:\d+:\d+: \w+: .*?)(?: \(retrylint\))?$`)

// findings returns the "file:line:col: rule: message" lines of an output, sorted.
func findings(out string) []string {
	var lines []string
	for _, match := range findingLine.FindAllStringSubmatch(out, -1) {
		lines = append(lines, match[1])
	}
	slices.Sort(lines)
	return lines
}

// brief reduces findings to "file rule", sorted.
func brief(findings []string) []string {
	var short []string
	for _, line := range findings {
		parts := strings.Split(line, ":")
		short = append(short, filepath.Base(parts[0])+parts[3])
	}
	slices.Sort(short)
	return short
}
