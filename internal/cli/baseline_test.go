package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/drivertest"
)

func TestBaselineFailsOnlyNewFindings(t *testing.T) {
	eachDriver(t, func(t *testing.T, lint func(string, ...string) ran) {
		dir := drivertest.Module(t, files{"m.go": retry})
		assert.Len(t, lint(dir).findings(), 2)
		assert.Equal(t, ran{stdout: ".retrylint-baseline.json accepts 2 findings: 2 added, 0 removed.\n"}, run(t, dir, "baseline"))
		assert.Equal(t, ran{}, lint(dir))
		assert.Len(t, lint(dir, "-baseline=false").findings(), 2)

		// The old loop moves down and into another file, below a new one.
		require.NoError(t, os.Remove(filepath.Join(dir, "m.go")))
		drivertest.Write(t, dir, files{"n.go": crlf(strings.Replace(retry, "\tfor {", "\tfor {\n\t\tbreak\n\t}\n\tfor { // old", 1))})
		assert.Equal(t, []string{"n.go:6 unbounded"}, lint(dir).findings())
	})
}

func TestPruneRemovesOnlyWhatIsKnownToBeGone(t *testing.T) {
	dir := drivertest.Module(t, files{
		"m.go":         retry,
		"fixed.go":     spin("m", "fixed"),
		"tagged.go":    "//go:build extra\n\n" + spin("m", "tagged"),
		"other/o.go":   spin("other", "f"),
		"deleted/d.go": spin("deleted", "f"),
	})
	assert.Contains(t, run(t, dir, "baseline", "-prune").stderr, "there is no .retrylint-baseline.json to prune")
	assert.Contains(t, run(t, dir, "baseline", "-tags=extra").stdout, "accepts 6 findings")

	require.NoError(t, os.RemoveAll(filepath.Join(dir, "deleted")))
	drivertest.Write(t, dir, files{"fixed.go": "package m\n", "new.go": "package m\n\nfunc added() {\n\tfor {\n\t\tadded()\n\t}\n}\n"})
	assert.Contains(t, run(t, dir, "baseline", "-prune", "-unbounded", ".").stdout, "accepts 4 findings: 0 added, 2 removed")
	assert.Equal(t, []string{"new.go:4 unbounded"}, run(t, dir, "-tags=extra", "./...").findings())
}

func TestBaselineIsKeptWhenSomethingIsWrong(t *testing.T) {
	dir := drivertest.Module(t, files{"m.go": retry})
	require.Equal(t, exitClean, run(t, dir, "baseline").status)
	drivertest.Write(t, dir, files{"m.go": retry + "var x = y\n"})
	before := drivertest.Read(t, dir)
	assert.Equal(t, exitFailure, run(t, dir, "baseline", "-prune").status)
	assert.Equal(t, before, drivertest.Read(t, dir))

	drivertest.Write(t, dir, files{"m.go": retry, baseline.FileName: "{\n<<<<<<< HEAD\n"})
	got := run(t, dir, "./...")
	assert.Equal(t, exitFailure, got.status)
	assert.Contains(t, got.stderr, baseline.FileName+": line 2: invalid character '<'")
}
