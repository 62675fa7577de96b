package cli

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/driver"
	"github.com/retrylint/retrylint/internal/drivertest"
)

func TestVetKeepsTheFindingsOfAFormerDependency(t *testing.T) {
	dir := drivertest.Module(t, files{
		"app/app.go": "package app\n\nimport \"example.com/m/mid\"\n\nfunc f() {\n\tfor range 3 {\n\t\tmid.Do(1)\n\t}\n}\n",
		"mid/mid.go": "package mid\n\nimport \"example.com/m/dep\"\n\n//go:noinline\nfunc Do(n int) { dep.Do(n) }\n",
		"dep/dep.go": spin("dep", "f") + "func Wait(int) {}\n\n//go:noinline\nfunc Do(n int) {}\n",
	})
	assert.Equal(t, ran{}, vet(t, dir, "./app"))

	// The facts of an uncached dependency still arrive, and are never stale.
	drivertest.Write(t, dir, files{"dep/dep.go": spin("dep", "f") + "func Wait(int) {}\n\n//go:noinline\nfunc Do(n int) { Wait(n) }\n"})
	assert.Equal(t, []string{"app/app.go:6 nojitter"}, vet(t, dir, "./app").findings())

	assert.Equal(t, []string{"dep/dep.go:4 unbounded"}, vet(t, dir, "./dep").findings())
	assert.Equal(t, []string{"app/app.go:6 nojitter", "dep/dep.go:4 unbounded"}, vet(t, dir, "./...").findings())
}

func TestVetCachesAWholeRun(t *testing.T) {
	dir := drivertest.Module(t, files{
		"app/app.go":       "package app\n\nimport (\n\t_ \"example.com/m/dep\"\n\t_ \"example.com/m/tested\"\n)\n",
		"dep/dep.go":       spin("dep", "f"),
		"tested/t.go":      spin("tested", "f"),
		"tested/t_test.go": "package tested\n",
	})
	assert.Equal(t, 4, strings.Count(vet(t, dir, "-x", "./...").stderr, self(t)))
	again := vet(t, dir, "-x", "./...")
	assert.NotContains(t, again.stderr, self(t))
	assert.Equal(t, []string{"dep/dep.go:4 unbounded", "tested/t.go:4 unbounded"}, again.findings())
}

func TestVetFixesOnceTheHelperIsThere(t *testing.T) {
	dir := drivertest.Module(t, files{"m.go": "\ufeff" + crlf(retry)})
	assert.Contains(t, vet(t, dir, ".").stderr, "run `retrylint init`")

	diff := vet(t, dir, "-fix", "-diff", ".")
	assert.Equal(t, exitFailure, diff.status)
	assert.Contains(t, diff.stdout, "+\tfor i := 0; i < 3; i++ {")
	assert.NotContains(t, diff.stdout, "Jitter")

	require.Equal(t, exitClean, run(t, dir, "init").status)
	assert.NotContains(t, vet(t, dir, ".").stderr, "retrylint init")
	assert.Equal(t, ran{}, goCommand(t, dir, "fix", "-fixtool="+self(t), "."))
	assert.Equal(t, "\ufeff"+crlf(fixedRetry), drivertest.Read(t, dir)["m.go"])
}

func TestVetAppliesTheFixesThatDoNotOverlap(t *testing.T) {
	dir := drivertest.Module(t, files{"m.go": strings.Replace(retry, "func retry", "func overlap", 1), "n.go": spin("m", "f")})
	require.Equal(t, exitClean, run(t, dir, "init").status)
	assert.Equal(t, ran{}, vet(t, dir, "-fix", "."))
	after := drivertest.Read(t, dir)
	assert.Contains(t, after["m.go"], "Jitter(1)")
	assert.Contains(t, after["n.go"], "i < 3")
}

func TestNewerToolchainIsNamed(t *testing.T) {
	t.Setenv("GOVERSION", "go1.999.2")
	got := run(t, t.TempDir(), "-V=full")
	assert.Equal(t, exitFailure, got.status)
	assert.Contains(t, got.stderr, "built with "+driver.Release(runtime.Version())+" and cannot read code for your toolchain, go1.999; rebuild it")

	for _, older := range []string{"go1.21.3", runtime.Version() + " X:boringcrypto", "", "devel"} {
		t.Setenv("GOVERSION", older)
		assert.Equal(t, exitClean, run(t, t.TempDir(), "-V=full").status, older)
	}
}
