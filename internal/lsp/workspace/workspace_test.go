package workspace

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// The stand-in rules need no standard library, and can be made to panic.
const (
	app    = "package app\n\nimport \"example.com/m/mid\"\n\nfunc F() {\n\tfor range 3 {\n\t\tmid.Pause(1)\n\t}\n}\n"
	mid    = "package mid\n\nimport \"example.com/m/low\"\n\nfunc Pause(n int) { low.Wait(n) }\n"
	low    = "package low\n\nfunc Wait(int) {}\n\nfunc Skip(int) {}\n"
	single = "package p\n\nfunc Wait(int) {}\n\nfunc F() {\n\tfor range 3 {\n\t\tWait(1)\n\t}\n}\n"
)

var layers = drivertest.Files{"app/app.go": app, "mid/mid.go": mid, "low/low.go": low}

type fixture struct {
	*Workspace
	t       *testing.T
	dir     string
	buffers Buffers
	// onPackage, if set, is called as a package is analysed.
	onPackage func(name string)

	mu       sync.Mutex
	analysed []string
}

type unusedFact struct{}

func (*unusedFact) AFact() {}

func newFixture(t *testing.T, dir string) *fixture {
	f := &fixture{t: t, dir: dir, buffers: Buffers{}}
	spy := &analysis.Analyzer{Name: "spy", FactTypes: []analysis.Fact{new(unusedFact)}, Run: func(pass *analysis.Pass) (any, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.analysed = append(f.analysed, pass.Pkg.Name())
		if f.onPackage != nil {
			f.onPackage(pass.Pkg.Name())
		}
		return nil, nil
	}}
	f.Workspace = New(append(drivertest.Rules(), spy))
	return f
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) try(name, text string) (*Report, error) {
	f.buffers[f.path(name)], f.analysed = []byte(text), nil
	return f.Check(f.t.Context(), f.buffers, f.path(name))
}

func (f *fixture) check(name, text string) *Report {
	f.t.Helper()
	report, err := f.try(name, text)
	require.NoError(f.t, err)
	return report
}

func (f *fixture) listingOf(name string) *listing {
	return f.current.listings[queryFor(f.path(name))]
}

func TestEditRechecksOnlyItsPackage(t *testing.T) {
	f := newFixture(t, drivertest.Module(t, layers))
	assert.Len(t, f.check("app/app.go", app).Findings, 1)
	assert.Equal(t, []string{"low", "mid", "app"}, f.analysed)
	first := f.listingOf("app/app.go")

	assert.Len(t, f.check("app/app.go", app).Findings, 1)
	assert.Empty(t, f.analysed, "nothing changed")

	assert.Len(t, f.check("app/app.go", "// Doc.\n"+app).Findings, 1, "the facts beneath are remembered")
	assert.Equal(t, []string{"app"}, f.analysed)
	assert.Same(t, first, f.listingOf("app/app.go"), "the go command was not asked again")

	f.check("mid/mid.go", mid)
	assert.Equal(t, []string{"mid"}, f.analysed)
	f.check("app/app.go", "// Doc.\n"+app)
	assert.Empty(t, f.analysed, "opening a dependency changes nothing")

	f.check("app/app.go", strings.Replace(app, "import", "import _ \"example.com/m/low\"\nimport", 1))
	assert.Equal(t, []string{"app"}, f.analysed, "a new import that is already in memory")
}

func TestUnsavedDependencyReachesItsImporter(t *testing.T) {
	f := newFixture(t, drivertest.Module(t, layers))
	require.Len(t, f.check("app/app.go", app).Findings, 1)

	f.check("mid/mid.go", strings.Replace(mid, "low.Wait", "low.Skip", 1))
	assert.Empty(t, f.check("app/app.go", app).Findings)
	assert.Equal(t, []string{"mid", "app"}, f.analysed)

	delete(f.buffers, f.path("mid/mid.go"))
	assert.Len(t, f.check("app/app.go", app).Findings, 1)
}

func TestChangesOnDiskAreFound(t *testing.T) {
	f := newFixture(t, drivertest.Module(t, layers))
	hourAgo := time.Now().Add(-time.Hour)
	require.NoError(t, os.Chtimes(f.path("mid/mid.go"), hourAgo, hourAgo))
	require.Len(t, f.check("app/app.go", app).Findings, 1)

	drivertest.Write(t, f.dir, drivertest.Files{"mid/mid.go": strings.Replace(mid, "low.Wait", "low.Skip", 1)})
	assert.Empty(t, f.check("app/app.go", app).Findings, "a file of the same size")

	require.NoError(t, os.Remove(f.path("mid/mid.go")))
	_, err := f.try("app/app.go", app)
	require.ErrorAs(t, err, new(*CompileError))

	drivertest.Write(t, f.dir, drivertest.Files{"mid/renamed.go": mid})
	assert.Len(t, f.check("app/app.go", app).Findings, 1)
}

func TestCancelledCheckKeepsItsProgress(t *testing.T) {
	f := newFixture(t, drivertest.Module(t, layers))
	ctx, cancel := context.WithCancel(t.Context())
	f.onPackage = func(string) { cancel() }
	_, err := f.Check(ctx, Buffers{f.path("app/app.go"): []byte(app)}, f.path("app/app.go"))
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"low"}, f.analysed)

	assert.Len(t, f.check("app/app.go", app).Findings, 1)
	assert.Equal(t, []string{"mid", "app"}, f.analysed)
}

func TestCancellingStopsTheSearchWithinAPackage(t *testing.T) {
	const text = "package p\n\nfunc F(send func() error) {\n\tfor send() != nil {\n\t}\n}\n"
	ctx, cancel := context.WithCancel(t.Context())
	var found []int
	f := newFixture(t, drivertest.Module(t, nil))
	f.Workspace = New([]*analysis.Analyzer{{
		Name:     string(rule.NoDelay),
		Requires: []*analysis.Analyzer{site.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			cancel()
			found = append(found, len(pass.ResultOf[site.Analyzer].(site.Sites)()))
			return nil, nil
		},
	}})
	_, err := f.Check(ctx, Buffers{f.path("p.go"): []byte(text)}, f.path("p.go"))
	require.ErrorIs(t, err, context.Canceled)
	f.check("p.go", text)
	assert.Equal(t, []int{0, 1}, found, "the search stops, and its result is not remembered")
}

func TestBrokenImportLosesNothing(t *testing.T) {
	f := newFixture(t, drivertest.Module(t, layers))
	f.check("app/app.go", app)
	for _, broken := range []string{strings.Replace(app, `m/mid"`, `m/mi`, 1), strings.Replace(app, `m/mid"`, `m/mi"`, 1)} {
		_, err := f.try("app/app.go", broken)
		require.ErrorAs(t, err, new(*CompileError))
	}
	f.check("app/app.go", app+"\n")
	assert.Equal(t, []string{"app"}, f.analysed)
}

func TestOldTextsAreFreed(t *testing.T) {
	f := newFixture(t, drivertest.Module(t, layers))
	for i := range 50 {
		f.check("app/app.go", app+strings.Repeat("\n", i))
		_, err := f.try("app/app.go", app+"var _ = undeclared")
		require.Error(t, err)
	}
	assert.Eventually(t, func() bool {
		runtime.GC()
		return len(slices.Collect(f.fset.Iterate)) == len(layers)
	}, time.Minute, 10*time.Millisecond)
}

func TestModulesShareDependenciesAndAreForgotten(t *testing.T) {
	const (
		goMod = drivertest.GoMod + "require example.com/low v0.0.0\nreplace example.com/low => ../low\n"
		uses  = "package p\n\nimport _ \"example.com/low\"\nimport _ \"unicode/utf8\"\n"
	)
	f := newFixture(t, drivertest.Tree(t, drivertest.Files{
		"a/go.mod": goMod, "b/go.mod": goMod, "low/go.mod": "module example.com/low\n", "low/low.go": low,
	}))
	f.check("a/p.go", uses)
	assert.Equal(t, []string{"low", "p"}, f.analysed, "tables describe the standard library")
	f.check("b/p.go", uses)
	assert.Equal(t, []string{"p"}, f.analysed)

	f.Trim(f.buffers)
	assert.Len(t, f.views, 2)
	f.Trim(nil)
	assert.Len(t, f.views, 1)
	f.check("b/p.go", uses)
	assert.Equal(t, []string{"p"}, f.analysed, "the last module's dependencies are spared")
}

func TestFilesThatAreNotChecked(t *testing.T) {
	f := newFixture(t, drivertest.Module(t, drivertest.Files{"doc.go": "package p\n"}))
	assert.Empty(t, f.check("p.go", "//go:build never\n\n"+single).Findings)
	assert.Len(t, f.check("p.go", "//go:build !never\n\n"+single).Findings, 1)
	delete(f.buffers, f.path("p.go"))

	assert.Empty(t, f.check("p_test.go", single).Findings)
	drivertest.Write(t, f.dir, drivertest.Files{"vendor/modules.txt": "", "vendor/x/p.go": single})
	assert.Empty(t, f.check("vendor/x/p.go", single).Findings)

	for _, dir := range f.goDirs {
		f.dir = dir
		assert.Empty(t, f.check("x/p.go", single).Findings, dir)
		assert.Empty(t, f.analysed)
	}
}

func TestFilesInOddPlaces(t *testing.T) {
	t.Run("a directory that is not on disk", func(t *testing.T) {
		assert.Len(t, newFixture(t, drivertest.Module(t, nil)).check("new/p.go", single).Findings, 1)
	})
	t.Run("no module", func(t *testing.T) {
		findings := newFixture(t, drivertest.Tree(t, drivertest.Files{"p.go": single})).check("p.go", single).Findings
		require.Len(t, findings, 1)
		assert.Nil(t, findings[0].Fix)
	})
	t.Run("behind a symbolic link", func(t *testing.T) {
		link := filepath.Join(t.TempDir(), "link")
		require.NoError(t, os.Symlink(drivertest.Module(t, layers), link))
		assert.Len(t, newFixture(t, link).check("app/app.go", app).Findings, 1)
	})
}

func TestPositionsAreThoseOfTheBuffer(t *testing.T) {
	for name, text := range map[string]string{
		"a line directive": strings.Replace(single, "func F", "//line other.y:100:1\nfunc F", 1),
		"cgo":              strings.Replace(single, "\n\n", "\n\n// static int one() { return 1; }\nimport \"C\"\n\nvar _ = C.one()\n\n", 1),
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, drivertest.Module(t, drivertest.Files{"p.go": text}))
			for _, text := range []string{text, strings.Replace(text, "\tfor", "\t// unsaved\n\tfor", 1)} {
				findings := f.check("p.go", text).Findings
				require.Len(t, findings, 1)
				assert.Equal(t, strings.Index(text, "for range"), findings[0].Start)
				assert.Equal(t, "for", text[findings[0].Start:findings[0].End])
			}
		})
	}
}

func TestPanicIsAFailureOfOneFunction(t *testing.T) {
	const text = "package p\n\nfunc F() {\n\tfor {\n\t}\n}\n\nfunc panicInRule() {}\n"
	report := newFixture(t, drivertest.Module(t, nil)).check("p.go", text)
	assert.Len(t, report.Findings, 1)
	require.Len(t, report.Failures, 1)
	assert.Equal(t, strings.Index(text, "func panicInRule"), report.Failures[0].Offset)
	assert.ErrorContains(t, report.Failures[0].Err, "as arranged")
}

func TestMissingGoCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := newFixture(t, drivertest.Module(t, nil)).try("p.go", single)
	require.ErrorContains(t, err, "the go command is needed")
	assert.NotErrorAs(t, err, new(*CompileError))
}
