//go:build unix

package analysistest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/driver"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/suite"
)

// A generatedShape is a kind of generated code, and a size that is ten times the usual.
type generatedShape struct {
	name   string
	size   int
	source func(n int) string
}

// numbered joins n copies of a template, in which $i counts them and $j is one more.
func numbered(n int, template string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("$i", fmt.Sprint(i), "$j", fmt.Sprint(i+1)).Replace(template) + "\n")
	}
	return text.String()
}

// retryOf returns a function that retries some statements, which set err.
func retryOf(name, statements string) string {
	return "func " + name + "(c Conn, x int) (err error) {\nfor range 3 {\n" + statements +
		"\nif err == nil {\nreturn nil\n}\ntime.Sleep(time.Second)\n}\nreturn err\n}\n"
}

var generatedShapes = []generatedShape{
	{"long function", 20_000, func(lines int) string {
		return retryOf("F", numbered(lines/4, "if err = c.Send(x + $i); err != nil {\nx++\n}\nx *= 3"))
	}},
	{"long function of retries", 20_000, func(lines int) string {
		const loop = "for range 3 {\nif err = c.Send($i); err == nil {\nbreak\n}\ntime.Sleep(time.Second)\n}\nif err != nil {\nreturn err\n}\n"
		return "func F(c Conn) (err error) {\n" + numbered(lines/10, loop) + "return nil\n}\n"
	}},
	{"state machine", 20_000, func(lines int) string {
		return "func F(c Conn, x int) error {\n" + numbered(lines/5, "s$i:\nif c.Send($i) != nil {\nx++\ngoto s$i\n}") + "return nil\n}\n"
	}},
	{"nested branches", 1000, func(depth int) string {
		return retryOf("F", numbered(depth, "if err = c.Send(x); x > $i {")+numbered(depth, "} else {\nx--\n}"))
	}},
	{"call chain", 1000, func(depth int) string {
		return retryOf("F", "err = f0(c, x)") +
			numbered(depth, "func f$i(c Conn, x int) error {\nif x > $i {\nreturn f$j(c, x-1)\n}\nreturn f$j(c, x)\n}") +
			retryOf(fmt.Sprint("f", depth), "err = c.Send(x)")
	}},
	{"recursive cycle", 1000, func(funcs int) string {
		return retryOf("F", "err = f0(c, x)") +
			numbered(funcs, "func f$i(c Conn, x int) error {\nif c.Send(x) == nil {\nreturn f0(c, x-1)\n}\ntime.Sleep(time.Second)\nreturn f$j(c, x)\n}") +
			fmt.Sprintf("func f%d(c Conn, x int) error { return F(c, x) }\n", funcs)
	}},
	{"many retries", 1000, func(funcs int) string { return numbered(funcs, retryOf("F$i", "err = c.Send(x)")) }},
}

// keptDependencies spares a run all but the generated package.
type keptDependencies struct{ states sync.Map }

func (k *keptDependencies) Recall(pkg *packages.Package) *driver.State {
	kept, _ := k.states.Load(pkg.ID)
	state, _ := kept.(*driver.State)
	return state
}

func (k *keptDependencies) Keep(pkg *packages.Package, state *driver.State) {
	if pkg.Module == nil {
		k.states.Store(pkg.ID, state)
	}
}

type lintCost struct {
	time  time.Duration // of CPU
	bytes uint64        // allocated
}

func cpuTime(tb testing.TB) time.Duration {
	tb.Helper()
	var usage syscall.Rusage
	require.NoError(tb, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// linter returns a function that parses, type-checks and lints the shape at a size.
func (shape generatedShape) linter(tb testing.TB, size int, kept *keptDependencies) func() lintCost {
	tb.Helper()
	dir := tb.TempDir()
	// Whatever becomes of the large code, the small retry beside it is found.
	source := "package big\nimport \"time\"\ntype Conn interface{ Send(int) error }\n" + retryOf("Small", "err = c.Send(x)") + shape.source(size)
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module big\n\ngo 1.22\n"), 0o666))
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "big.go"), []byte(source), 0o666))
	program, err := driver.Load(tb.Context(), driver.Request{Dir: dir, Patterns: []string{"."}})
	require.NoError(tb, err)

	var result *report.Result
	job := driver.Job{
		Analyzer: suite.New(suite.Options{Settings: config.Settings{Strict: new(true)}}).Check,
		Visit:    func(pkg *driver.Package) { result = pkg.Result.(*report.Result) },
		Memory:   kept,
	}
	return func() lintCost {
		var before, after runtime.MemStats
		// A small run would end before any collection, and so look cheaper than its share.
		runtime.GC()
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		runtime.ReadMemStats(&before)
		start := cpuTime(tb)
		faults, err := program.Analyze(tb.Context(), job)
		took := cpuTime(tb) - start
		runtime.ReadMemStats(&after)

		require.NoError(tb, err)
		require.Empty(tb, faults)
		require.Empty(tb, result.Failures)
		require.NotEmpty(tb, result.Findings)
		return lintCost{took, after.TotalAlloc - before.TotalAlloc}
	}
}

// linters returns the linters of a tenth of the shape's size and of all of it.
func (shape generatedShape) linters(tb testing.TB, kept *keptDependencies) (small, large func() lintCost) {
	tb.Helper()
	shape.linter(tb, 10, kept)() // fills kept
	return shape.linter(tb, shape.size/10, kept), shape.linter(tb, shape.size, kept)
}

func TestAllocationGrowsInProportion(t *testing.T) {
	kept := new(keptDependencies)
	for _, shape := range generatedShapes {
		t.Run(shape.name, func(t *testing.T) {
			small, large := shape.linters(t, kept)
			// Maps and slices grow in steps, so ten is not exact. Quadratic is a hundred.
			assert.Less(t, float64(large().bytes)/float64(small().bytes), 20.0)
		})
	}
}

// BenchmarkGrowth reports what ten times the code costs: 10 is in proportion.
func BenchmarkGrowth(b *testing.B) {
	kept := new(keptDependencies)
	for _, shape := range generatedShapes {
		b.Run(shape.name, func(b *testing.B) {
			small, large := shape.linters(b, kept)
			// The fastest run is the one least disturbed.
			faster := func(a, b lintCost) lintCost { return lintCost{min(a.time, b.time), min(a.bytes, b.bytes)} }
			tenth, whole := small(), large()
			for b.Loop() {
				tenth, whole = faster(tenth, small()), faster(whole, large())
			}
			b.ReportMetric(float64(whole.time), "ns/op")
			b.ReportMetric(float64(whole.bytes)/1e6, "MB")
			b.ReportMetric(float64(whole.time)/float64(tenth.time), "×time")
			b.ReportMetric(float64(whole.bytes)/float64(tenth.bytes), "×bytes")
		})
	}
}
