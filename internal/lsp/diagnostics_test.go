package lsp

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/lsp/lsptest"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/suite"
)

func TestDiagnosticsFollowTheBuffer(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": lockstep})
	diagnostics := editor.Diagnostics(file)
	require.Equal(t, []string{"nojitter"}, codes(diagnostics))
	d := diagnostics[0]
	assert.Equal(t, "retrylint", d.Source)
	assert.Equal(t, protocol.Warning, d.Severity)
	assert.True(t, strings.HasPrefix(d.Message, "nojitter: "), d.Message)
	assert.NotContains(t, d.Message, "retrylint init")
	assert.Equal(t, header, editor.Slice(file, d.Range))
	require.Len(t, d.Related, 1)
	assert.Equal(t, "the wait", d.Related[0].Message)
	assert.Equal(t, protocol.FileURI(file), d.Related[0].Location.URI)
	assert.Equal(t, editor.Find(file, "time.Sleep").Start.Line, d.Related[0].Location.Range.Start.Line)

	editor.Replace(file, "attempt < 5", "")
	assert.ElementsMatch(t, []string{"nojitter", "unbounded"}, codes(editor.Diagnostics(file)))
	editor.Replace(file, "time.Sleep(time.Second)", "panic(time.Second)")
	assert.Empty(t, editor.Diagnostics(file))
	assert.Equal(t, lockstep, drivertest.Read(t, filepath.Dir(file))["p.go"], "nothing was saved")

	editor.CloseFile(file)
	assert.Equal(t, protocol.PublishDiagnosticsParams{URI: protocol.FileURI(file), Diagnostics: []protocol.Diagnostic{}}, editor.Next(file))
}

func TestTypingIsCheckedOnlyAfterAPauseOrASave(t *testing.T) {
	t.Parallel()
	file := filepath.Join(drivertest.Module(t, drivertest.Files{"p.go": lockstep}), "p.go")
	editor := lsptest.Start(t, serveWith(never), lsptest.Modern())
	editor.Open(file)
	editor.Diagnostics(file)
	for range 20 {
		editor.Replace(file, "package p\n", "package p\n\n")
		editor.Hover(file, protocol.Position{}) // a round trip, in which a check could start
	}
	editor.Save(file)
	next := editor.Next(file)
	assert.Equal(t, new(20), next.Version)
	require.Len(t, next.Diagnostics, 1)
	assert.Equal(t, editor.Find(file, header), next.Diagnostics[0].Range)
}

func TestBrokenCodeKeepsItsFindingsAndAddsNone(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": lockstep})
	underlined := editor.Slice(file, editor.Diagnostics(file)[0].Range)

	editor.Replace(file, "type Peer", "§\ntype Peer")
	for _, key := range "import \"no/such\"\nfunc half(peer Peer) { for { peer.Se" {
		editor.Replace(file, "§", string(key)+"§")
		diagnostics := editor.Diagnostics(file)
		require.Equal(t, []string{"nojitter"}, codes(diagnostics))
		require.Equal(t, underlined, editor.Slice(file, diagnostics[0].Range))
	}
	editor.Replace(file, "§", "nd() } }") // now it parses
	diagnostics := editor.Diagnostics(file)
	require.Len(t, diagnostics, 1)
	assert.Empty(t, editor.Actions(file, wholeFile))
	assert.NotNil(t, editor.Hover(file, diagnostics[0].Range.Start))
	assert.Len(t, editor.Logged(), 1)

	editor.Replace(file, "import \"no/such\"\n", "var _ int = \"\"\n")
	assert.Len(t, editor.Diagnostics(file), 1)
	editor.Replace(file, "attempt < 5", "attempt < 6")
	assert.Empty(t, editor.Diagnostics(file), "the finding's own line changed")
}

func TestImporterIsRefreshedOnSave(t *testing.T) {
	const pause = "package pause\n\nimport \"time\"\n\nfunc Briefly() { time.Sleep(time.Second) }\n"
	editor, file := open(t, drivertest.Files{
		"p.go":           strings.NewReplacer(`"time"`, `"example.com/m/pause"`, "time.Sleep(time.Second)", "pause.Briefly()").Replace(lockstep),
		"pause/pause.go": pause,
	})
	require.Equal(t, []string{"nojitter"}, codes(editor.Diagnostics(file)))

	dependency := filepath.Join(filepath.Dir(file), "pause", "pause.go")
	editor.Open(dependency)
	editor.Replace(dependency, `import "time"`, "import \"time\"\nimport \"math/rand/v2\"")
	editor.Replace(dependency, "time.Second", "rand.N(time.Second)")
	editor.Diagnostics(dependency)
	assert.Zero(t, editor.Unread(file), "typing checks only its own package")

	editor.Save(dependency)
	assert.Empty(t, editor.Diagnostics(file))
}

func TestConfigurationChanges(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": lockstep + endless})
	assert.ElementsMatch(t, []string{"nojitter", "nojitter", "unbounded"}, codes(editor.Diagnostics(file)))
	configure := func(text string) []protocol.Diagnostic {
		change(t, editor, filepath.Dir(file), drivertest.Files{".retrylint.yaml": text})
		return editor.Diagnostics(file)
	}
	assert.Equal(t, []string{"unbounded"}, codes(configure("rules:\n  nojitter: false\n")))

	faulty := configure("rules:\n  nojiter: false\n")
	require.Len(t, faulty, 1)
	assert.Equal(t, protocol.Error, faulty[0].Severity)
	assert.Contains(t, faulty[0].Message, ".retrylint.yaml")
	assert.Contains(t, faulty[0].Message, "nojiter")

	assert.Empty(t, configure("exclude: [p.go]\n"))
	assert.Len(t, configure(""), 3)
}

func TestTestFilesFollowTheConfiguration(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": "package p\n", "p_test.go": lockstep})
	test := strings.TrimSuffix(file, ".go") + "_test.go"
	editor.Open(test)
	assert.Empty(t, editor.Diagnostics(test))
	editor.CloseFile(file)
	editor.Diagnostics(test)
	change(t, editor, filepath.Dir(file), drivertest.Files{".retrylint.yaml": "tests: true\n"})
	assert.Equal(t, []string{"nojitter"}, codes(editor.Diagnostics(test)))
}

func TestGoModChanges(t *testing.T) {
	const lib = "package lib\n\nimport \"time\"\n\nfunc Pause() { time.Sleep(time.Second) }\n"
	editor, file := open(t, drivertest.Files{
		"p.go":          strings.NewReplacer(`"time"`, `"example.com/lib"`, "time.Sleep(time.Second)", "lib.Pause()").Replace(lockstep),
		"fixed/go.mod":  "module example.com/lib\n",
		"fixed/lib.go":  lib,
		"absent/go.mod": "module example.com/lib\n",
		"absent/lib.go": "package lib\n\nfunc Pause() {}\n",
	})
	assert.Empty(t, editor.Diagnostics(file), "nothing provides the import")
	withGoMod := func(text string) []protocol.Diagnostic {
		change(t, editor, filepath.Dir(file), drivertest.Files{"go.mod": drivertest.GoMod + "require example.com/lib v0.0.0\n" + text})
		return editor.Diagnostics(file)
	}
	assert.Equal(t, []string{"nojitter"}, codes(withGoMod("replace example.com/lib => ./fixed\n")))
	assert.Equal(t, []string{"nodelay"}, codes(withGoMod("replace example.com/lib => ./absent\n")))
	if faulty := withGoMod("replace (\n"); assert.Len(t, faulty, 1) {
		assert.Contains(t, faulty[0].Message, "go.mod")
	}
}

func TestEachModuleHasItsOwnSettingsAndHelper(t *testing.T) {
	for name, work := range map[string]drivertest.Files{"apart": nil, "in a go.work": {"go.work": "go 1.22\n\nuse ./a\nuse ./b\n"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := drivertest.Tree(t, drivertest.Files{
				"a/go.mod": "module example.com/a\n\ngo 1.22\n", "a/p.go": lockstep + endless, "a/.retrylint.yaml": "rules: {nojitter: false}\n",
				"b/go.mod": "module example.com/b\n\ngo 1.22\n", "b/p.go": lockstep,
			})
			drivertest.Write(t, dir, work)
			a, b := filepath.Join(dir, "a", "p.go"), filepath.Join(dir, "b", "p.go")
			editor := lsptest.Start(t, serveWith(0), lsptest.Modern())
			editor.Open(a)
			editor.Open(b)
			assert.Equal(t, []string{"unbounded"}, codes(editor.Diagnostics(a)))
			assert.Equal(t, []string{"nojitter"}, codes(editor.Diagnostics(b)))

			require.NoError(t, editor.Apply(editor.Actions(b, wholeFile)[0]))
			assert.Contains(t, editor.Text(b), `"example.com/b/internal/backoff"`)
			assert.DirExists(t, filepath.Join(dir, "b", "internal", "backoff"))
			assert.NoDirExists(t, filepath.Join(dir, "a", "internal"))
		})
	}
}

func TestHoverExplainsTheRule(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": lockstep})
	d := editor.Diagnostics(file)[0]
	assert.Nil(t, editor.Hover(file, editor.Find(file, "Deliver").Start))
	hover := editor.Hover(file, d.Range.Start)
	require.NotNil(t, hover)
	assert.Equal(t, d.Range, hover.Range)
	assert.Equal(t, protocol.Markdown, hover.Contents.Kind)
	assert.True(t, strings.HasPrefix(hover.Contents.Value, "**nojitter**: "), hover.Contents.Value)
	assert.Contains(t, hover.Contents.Value, "```go\n")

	plain := lsptest.Start(t, serveWith(0), protocol.ClientCapabilities{})
	plain.Open(file)
	want := protocol.MarkupContent{Kind: protocol.PlainText, Value: strings.TrimSpace(suite.Explain(rule.NoJitter))}
	assert.Equal(t, want, plain.Hover(file, plain.Diagnostics(file)[0].Range.Start).Contents)
}
