package analysistest_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/format"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/internal/cli"
	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/rule"
)

// In testdata/fix and testdata/fixstrict, each finding has a fix unless its line
// ends with "// unfixed: RULE", and each file that changes has its result in a .golden.

var updateFixes = flag.Bool("update-fixes", false, "rewrite the golden files of the fixes")

// A fixModule is a copy of some Go files, with the helper beside them.
type fixModule struct {
	*testing.T
	dir string
}

func fixTestdata(t *testing.T, module string) (sources, golden drivertest.Files) {
	sources, golden = drivertest.Files{}, drivertest.Files{}
	for name, text := range drivertest.Read(t, filepath.Join(analysistest.TestData(), module)) {
		if name, ok := strings.CutSuffix(name, ".golden"); ok {
			golden[name] = text
		} else {
			sources[name] = text
		}
	}
	return sources, golden
}

func eachFixModule(t *testing.T, test func(t *testing.T, module string)) {
	t.Parallel()
	for _, module := range []string{"fix", "fixstrict"} {
		t.Run(module, func(t *testing.T) {
			t.Parallel()
			test(t, module)
		})
	}
}

func newFixModule(t *testing.T, files drivertest.Files) fixModule {
	m := fixModule{t, drivertest.Tree(t, files)}
	m.run("init")
	return m
}

// run fails the test if a package does not compile.
func (m fixModule) run(args ...string) string {
	m.Helper()
	var stdout, stderr strings.Builder
	app := &cli.App{Dir: m.dir, Stdout: &stdout, Stderr: &stderr}
	require.Contains(m, []int{0, 3}, app.Run(m.Context(), args), stderr.String())
	return stdout.String()
}

func (m fixModule) files() drivertest.Files {
	files := drivertest.Read(m.T, m.dir)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, "internal/backoff/") })
	return files
}

type fixFinding struct {
	file  string
	line  int
	rule  rule.Name
	edits []edit.Edit
}

func (m fixModule) findings(flags ...string) (found []fixFinding) {
	m.Helper()
	var tree map[string]map[rule.Name][]struct {
		Posn  string
		Fixes []struct{ Edits []edit.Edit } `json:"suggested_fixes"`
	}
	out := m.run(append(flags, "-json", "./...")...)
	require.NoError(m, json.Unmarshal([]byte(out), &tree), out)
	position := regexp.MustCompile(`^(.*):(\d+):\d+$`)
	for _, byRule := range tree {
		for name, diagnostics := range byRule {
			for _, d := range diagnostics {
				parts := position.FindStringSubmatch(d.Posn)
				f := fixFinding{file: filepath.ToSlash(strings.TrimPrefix(parts[1], m.dir+string(filepath.Separator))), rule: name}
				f.line, _ = strconv.Atoi(parts[2])
				require.LessOrEqual(m, len(d.Fixes), 1, "golangci-lint would apply them all")
				for _, fix := range d.Fixes {
					f.edits = fix.Edits
				}
				found = append(found, f)
			}
		}
	}
	slices.SortFunc(found, func(a, b fixFinding) int { return strings.Compare(a.String(), b.String()) })
	return found
}

func (f fixFinding) String() string { return fmt.Sprintf("%s:%04d %s", f.file, f.line, f.rule) }

func TestFixesMatchGolden(t *testing.T) { eachFixModule(t, fixesMatchGolden) }

func fixesMatchGolden(t *testing.T, module string) {
	sources, golden := fixTestdata(t, module)
	m := newFixModule(t, sources)
	m.run("-fix", "./...")
	fixed := m.files()

	var wantLeft, left []string
	for name, text := range fixed {
		if *updateFixes && text != sources[name] {
			golden[name] = text
			drivertest.Write(t, filepath.Join(analysistest.TestData(), module), drivertest.Files{name + ".golden": text})
		}
		want, changes := golden[name]
		if !changes {
			want = sources[name]
		}
		assert.Equal(t, want, text, name)
		for i, line := range strings.Split(text, "\n") {
			if _, names, ok := strings.Cut(line, "// unfixed: "); ok {
				for unfixed := range strings.SplitSeq(names, ", ") {
					wantLeft = append(wantLeft, fixFinding{file: name, line: i + 1, rule: rule.Name(unfixed)}.String())
				}
			}
		}
	}
	for _, f := range m.findings() {
		left = append(left, f.String())
		assert.Empty(t, f.edits, "a second run would change %s", f)
	}
	assert.ElementsMatch(t, wantLeft, left)

	vet := exec.CommandContext(t.Context(), "go", "vet", "./...")
	vet.Dir = m.dir
	out, err := vet.CombinedOutput()
	assert.NoError(t, err, "%s", out)
}

// applyAsIs applies fixes as golangci-lint does: it formats the result, and
// removes no import.
func applyAsIs(t *testing.T, text string, findings ...fixFinding) string {
	var edits []edit.Edit
	for _, f := range findings {
		edits = append(edits, f.edits...)
	}
	slices.SortStableFunc(edits, func(a, b edit.Edit) int {
		return slices.Compare([]int{a.Start, a.End}, []int{b.Start, b.End})
	})
	var out strings.Builder
	last := 0
	for _, e := range slices.Compact(edits) {
		require.LessOrEqual(t, last, e.Start, "edits overlap among %v", findings)
		out.WriteString(text[last:e.Start] + e.New)
		last = e.End
	}
	formatted, err := format.Source([]byte(out.String() + text[last:]))
	require.NoError(t, err, "%v gives\n%s", findings, out.String()+text[last:])
	return string(formatted)
}

func TestFixesApplyAloneAndTogether(t *testing.T) { eachFixModule(t, fixesApplyAloneAndTogether) }

func fixesApplyAloneAndTogether(t *testing.T, module string) {
	sources, _ := fixTestdata(t, module)
	before, fixable := map[string]map[rule.Name]int{}, map[string][]fixFinding{}
	for _, f := range newFixModule(t, sources).findings("-strict") {
		if before[f.file] == nil {
			before[f.file] = map[rule.Name]int{}
		}
		before[f.file][f.rule]++
		if len(f.edits) > 0 && (module == "fixstrict" || !f.rule.IsStrict()) {
			fixable[f.file] = append(fixable[f.file], f)
		}
	}
	require.NotEmpty(t, fixable)

	// Each variant is a package of one module, so that one run checks them all.
	files, applied := drivertest.Files{"go.mod": sources["go.mod"], ".retrylint.yaml": sources[".retrylint.yaml"]}, map[string][]fixFinding{}
	add := func(findings ...fixFinding) {
		original := findings[0].file
		dir := fmt.Sprintf("%s%d", path.Dir(original), len(applied))
		for name, text := range sources {
			if path.Dir(name) == path.Dir(original) {
				files[path.Join(dir, path.Base(name))] = text
			}
		}
		name := path.Join(dir, path.Base(original))
		files[name], applied[name] = applyAsIs(t, sources[original], findings...), findings
	}
	for _, name := range slices.Sorted(maps.Keys(fixable)) {
		for _, f := range fixable[name] {
			add(f)
		}
		// Drivers differ in the order in which they apply fixes.
		reversed := slices.Clone(fixable[name])
		slices.Reverse(reversed)
		add(fixable[name]...)
		add(reversed...)
	}

	after := map[string]map[rule.Name]int{}
	for name := range applied {
		after[name] = map[rule.Name]int{}
	}
	for _, f := range newFixModule(t, files).findings("-strict") {
		if after[f.file] != nil {
			after[f.file][f.rule]++
		}
	}
	for name, findings := range applied {
		want := maps.Clone(before[findings[0].file])
		for _, f := range findings {
			want[f.rule]--
		}
		for _, r := range rule.All() {
			assert.LessOrEqual(t, after[name][r], want[r], "%s findings after fixing %v", r, findings)
		}
	}
}

func TestFixesKeepLineEndings(t *testing.T) { eachFixModule(t, fixesKeepLineEndings) }

func fixesKeepLineEndings(t *testing.T, module string) {
	sources, golden := fixTestdata(t, module)
	onWindows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	for name := range golden {
		sources[name] = onWindows(sources[name])
	}
	m := newFixModule(t, sources)
	m.run("-fix", "./...")
	fixed := m.files()
	for name, want := range golden {
		assert.Equal(t, onWindows(want), fixed[name], name)
	}
}

func TestFixesSuitAnOldGoVersion(t *testing.T) {
	t.Parallel()
	sources, golden := fixTestdata(t, "fix")
	const name = "imports/single/single.go"
	m := newFixModule(t, drivertest.Files{"go.mod": "module example.com/fix\n\ngo 1.13\n", name: sources[name]})
	m.run("-fix", "./...")
	assert.Equal(t, golden[name], m.files()[name])
}

func TestFixesInDocsAreReal(t *testing.T) {
	page, err := os.ReadFile("../docs/fixes.md")
	require.NoError(t, err)
	sources, golden := fixTestdata(t, "fix")
	unindented := strings.NewReplacer("\t", "", "\r", "").Replace
	tested := unindented(strings.Join(slices.AppendSeq(slices.Collect(maps.Values(sources)), maps.Values(golden)), ""))

	examples := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(unindented(string(page)), -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		assert.True(t, strings.Contains(tested, example[1]), "no golden test has\n%s", example[1]) //nolint:testifylint // Contains would print them all
	}
}
