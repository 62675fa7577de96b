package cli

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/drivertest"
)

const fixedRetry = `package m

import "example.com/m/internal/backoff"

func Wait(int) {}

func retry() {
	for i := 0; i < 3; i++ {
		Wait(int(backoff.Jitter(1)))
	}
}
`

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestFixCopiesTheHelper(t *testing.T) {
	t.Parallel()
	const oldGoMod = "module example.com/m\n\ngo 1.13\n"
	dir := drivertest.Module(t, files{"go.mod": oldGoMod, "m.go": "\ufeff" + crlf(retry)})
	assert.Equal(t, ran{stderr: "" +
		"Copied the helper to example.com/m/internal/backoff; commit it with your code.\n" +
		"Fixed 2 findings in 1 file: 1 nojitter, 1 unbounded.\n",
	}, run(t, dir, "-fix", "./..."))
	after := drivertest.Read(t, dir)
	assert.Equal(t, "\ufeff"+crlf(fixedRetry), after["m.go"])
	assert.Equal(t, oldGoMod, after["go.mod"])
	assert.Equal(t, ran{}, goCommand(t, dir, "build", "./..."))

	assert.Equal(t, ran{stderr: "Nothing to fix automatically.\n"}, run(t, dir, "-fix", "."))
	assert.Equal(t, after, drivertest.Read(t, dir))
}

func TestFixListsWhatIsLeft(t *testing.T) {
	dir := drivertest.Module(t, files{"m.go": retry + "\nfunc g() {\n\tfor range 3 {\n\t}\n}\n"})
	got := run(t, dir, "-strict", "-fix", "./...")
	assert.Equal(t, exitFindings, got.status)
	assert.Equal(t, "m.go:14:2: ctxsleep: a range loop\n", got.stdout, "the new import moves it down from line 12")
	assert.Contains(t, got.stderr, "1 finding left to fix by hand: 1 ctxsleep.\n")
}

func TestFixCopiesNoHelperUnlessNeeded(t *testing.T) {
	dir := drivertest.Module(t, files{"m.go": spin("m", "f")})
	assert.Equal(t, ran{stderr: "Fixed 1 finding in 1 file: 1 unbounded.\n"}, run(t, dir, "-fix", "./..."))
	assert.Len(t, drivertest.Read(t, dir), 2)
}

func TestFixLevel(t *testing.T) {
	dir := drivertest.Module(t, files{"m.go": spin("m", "f"), ".retrylint.yaml": "fix: timing"})
	assert.Equal(t, exitFindings, run(t, dir, "-fix", "./...").status)
	assert.Equal(t, exitClean, run(t, dir, "-fix", "-fixlevel=all", "./...").status)
}

func TestDiffChangesNothingAndApplies(t *testing.T) {
	t.Parallel()
	dir := drivertest.Module(t, files{"my file.go": retry})
	before := drivertest.Read(t, dir)
	got := run(t, dir, "-fix", "-diff", "./...")
	assert.Equal(t, exitClean, got.status)
	assert.Equal(t, "Would fix 2 findings in 1 file: 1 nojitter, 1 unbounded.\n", got.stderr)
	assert.Equal(t, before, drivertest.Read(t, dir))

	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is needed to apply the diff")
	}
	apply := exec.CommandContext(t.Context(), "git", "apply")
	apply.Dir, apply.Stdin = dir, strings.NewReader(got.stdout)
	out, err := apply.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, fixedRetry, drivertest.Read(t, dir)["my file.go"])
	assert.Contains(t, run(t, dir, "init").stdout, "is up to date")
}

func TestOverlappingFixesTakeAnotherRound(t *testing.T) {
	t.Parallel()
	dir := drivertest.Module(t, files{"m.go": strings.Replace(retry, "func retry", "func overlap", 1)})
	got := run(t, dir, "-fix", "./...")
	assert.Equal(t, exitClean, got.status, got.stderr)
	assert.Contains(t, drivertest.Read(t, dir)["m.go"], "for i := 0; i < 3; i++ {\n\t\tWait(int(backoff.Jitter(2)))")
}

func TestFixThatBreaksTheBuildChangesNothing(t *testing.T) {
	t.Parallel()
	for want, tree := range map[string]files{
		"b/b.go:4:6: undefined: undeclared": {"a/a.go": spin("a", "f"), "b/b.go": spin("b", "spoil")},
		"backoff already declared":          {"m.go": retry, "m_test.go": "package m\n\nvar backoff int\n"},
	} {
		dir := drivertest.Module(t, tree)
		before := drivertest.Read(t, dir)
		got := run(t, dir, "-fix", "./...")
		assert.Equal(t, exitFailure, got.status)
		assert.Contains(t, got.stderr, "no file was changed")
		assert.Contains(t, got.stderr, want)
		assert.Equal(t, before, drivertest.Read(t, dir))
	}
}

func TestFixBesideCodeThatWasBroken(t *testing.T) {
	dir := drivertest.Module(t, files{
		"a/a.go":      spin("a", "f"),
		"a/a_test.go": "package a\n\nvar x = y\n",
		"b/b.go":      spin("b", "f") + "var x = y\n",
	})
	got := run(t, dir, "-fix", "./...")
	assert.Equal(t, exitFailure, got.status)
	assert.Contains(t, got.stderr, "example.com/m/b has errors")
	assert.Contains(t, got.stderr, "Fixed 1 finding in 1 file")
	assert.Contains(t, drivertest.Read(t, dir)["a/a.go"], "i < 3")
}

func TestFixLeavesDependenciesAlone(t *testing.T) {
	dir := drivertest.Module(t, files{
		"go.mod":     drivertest.GoMod + "require example.com/dep v0.0.0\nreplace example.com/dep => ./dep\n",
		"dep/go.mod": "module example.com/dep\n",
		"dep/dep.go": spin("dep", "f"),
	})
	before := drivertest.Read(t, dir)
	assert.Equal(t, exitFindings, run(t, dir, "-fix", "example.com/dep").status)
	assert.Equal(t, before, drivertest.Read(t, dir))
}

func TestFixInAVendoredModuleAndAWorkspace(t *testing.T) {
	t.Parallel()
	vendored := drivertest.Module(t, files{
		"go.mod":     drivertest.GoMod + "require example.com/dep v0.0.0\nreplace example.com/dep => ./dep\n",
		"m.go":       retry,
		"use.go":     "package m\n\nimport _ \"example.com/dep\"\n",
		"dep/go.mod": "module example.com/dep\n",
		"dep/dep.go": "package dep\n",
	})
	require.Equal(t, ran{}, goCommand(t, vendored, "mod", "vendor"))
	workspace := drivertest.Tree(t, files{
		"go.work":  "go 1.22\n\nuse (\n\t./a\n\t./b\n)\n",
		"a/go.mod": "module example.com/a\n\ngo 1.22\n",
		"a/m.go":   retry,
		"b/go.mod": "module example.com/b\n\ngo 1.22\n",
		"b/m.go":   retry,
	})
	for _, dir := range []string{vendored, workspace} {
		got := run(t, dir, "-fix", "work")
		assert.Equal(t, exitClean, got.status, got.stderr)
		assert.Equal(t, ran{}, goCommand(t, dir, "build", "work"))
	}
	assert.Contains(t, drivertest.Read(t, workspace)["b/m.go"], `"example.com/b/internal/backoff"`)
}

func TestInit(t *testing.T) {
	dir := drivertest.Module(t, files{"sub/sub.go": "package sub\n"})
	assert.Contains(t, run(t, dir+"/sub", "init").stdout, "Copied the helper to example.com/m/internal/backoff")
	assert.Contains(t, run(t, dir, "init").stdout, "is up to date")

	edited := drivertest.Read(t, dir)["internal/backoff/tx.go"] + "// ours\n"
	drivertest.Write(t, dir, files{"internal/backoff/tx.go": edited})
	assert.Contains(t, run(t, dir, "init").stdout, "has been edited")
	assert.Equal(t, edited, drivertest.Read(t, dir)["internal/backoff/tx.go"])

	outside := run(t, t.TempDir(), "init")
	assert.Equal(t, exitFailure, outside.status)
	assert.Contains(t, outside.stderr, "no go.mod")
}
