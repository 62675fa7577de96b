package lsp

import (
	"go/format"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/lsp/lsptest"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
	"github.com/retrylint/retrylint/internal/lsp/workspace"
	"github.com/retrylint/retrylint/internal/rule"
)

func TestFirstFixWritesTheHelper(t *testing.T) {
	for name, client := range map[string]protocol.ClientCapabilities{"resolved later": lsptest.Modern(), "sent whole": {}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := drivertest.Module(t, drivertest.Files{"p.go": lockstep})
			file, before := filepath.Join(dir, "p.go"), drivertest.Read(t, dir)
			editor := lsptest.Start(t, serveWith(0), client)
			editor.Open(file)
			diagnostics := editor.Diagnostics(file)
			assert.Empty(t, editor.Actions(file, editor.Find(file, "type Peer")))

			lineStart := protocol.Position{Line: diagnostics[0].Range.Start.Line}
			actions := editor.Actions(file, protocol.Range{Start: lineStart, End: lineStart})
			require.Len(t, actions, 2, "%q", titles(actions))
			fix := actions[0]
			assert.True(t, strings.HasSuffix(fix.Title, " (writes internal/backoff)"), fix.Title)
			assert.True(t, fix.IsPreferred)
			assert.Equal(t, diagnostics, fix.Diagnostics)
			assert.Equal(t, name == "sent whole", fix.Edit != nil)
			assert.Equal(t, before, drivertest.Read(t, dir), "an offer writes nothing")
			assert.Zero(t, editor.Unread(file), "nor does it publish, which would prompt another request")

			require.NoError(t, editor.Apply(fix))
			editor.Save(file)
			requireBuilds(t, dir)
			formatted, err := format.Source([]byte(editor.Text(file)))
			require.NoError(t, err)
			assert.Equal(t, string(formatted), editor.Text(file))

			editor.Replace(file, "type Peer", endless+"\ntype Peer")
			assert.ElementsMatch(t, []string{"nojitter", "unbounded"}, codes(editor.Diagnostics(file)))
			for _, action := range editor.Actions(file, wholeFile) {
				assert.NotContains(t, action.Title, "writes")
			}
		})
	}
}

func TestFixAllInFile(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": lockstep + endless})
	all := titled(t, editor.Actions(file, editor.Diagnostics(file)[0].Range), "Fix all retrylint findings in this file")
	assert.Len(t, all.Diagnostics, 3)
	require.NoError(t, editor.Apply(all))
	assert.Equal(t, 1, strings.Count(editor.Text(file), `internal/backoff"`))
	editor.Save(file)
	requireBuilds(t, filepath.Dir(file))
	editor.Replace(file, "package p", "package p ")
	assert.Empty(t, editor.Diagnostics(file))
	assert.Empty(t, editor.Actions(file, wholeFile))
}

func TestFixOnSaveChangesOnlyTiming(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": lockstep + endless})
	assert.Empty(t, editor.Actions(file, wholeFile, "source.organizeImports", "source.fix", "refactor"))
	for _, action := range editor.Actions(file, wholeFile) {
		assert.Equal(t, quickFix, action.Kind)
	}

	actions := editor.Actions(file, protocol.Range{}, "source.fixAll")
	require.Len(t, actions, 1)
	assert.Equal(t, fixOnSave, actions[0].Kind)
	require.NotNil(t, actions[0].Edit, "hooks on save seldom resolve")
	require.NoError(t, editor.Apply(actions[0]))
	editor.Save(file)
	requireBuilds(t, filepath.Dir(file))
	editor.Replace(file, "package p", "package p ")
	assert.Equal(t, []string{"unbounded"}, codes(editor.Diagnostics(file)))
	assert.Empty(t, editor.Actions(file, protocol.Range{}, "source.fixAll"))
}

func TestIgnoreHere(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": lockstep + endless})
	require.NoError(t, editor.Apply(titled(t, editor.Actions(file, wholeFile), "Ignore nojitter here")))
	want := strings.Replace(lockstep, "\tfor", "\t//retrylint:ignore nojitter TODO: say why this is safe\n\tfor", 1)
	assert.Equal(t, want+endless, editor.Text(file))
	assert.ElementsMatch(t, []string{"nojitter", "unbounded"}, codes(editor.Diagnostics(file)))

	for range 2 {
		require.NoError(t, editor.Apply(titled(t, editor.Actions(file, wholeFile), "Ignore")))
	}
	assert.Empty(t, editor.Diagnostics(file))
	assert.NoDirExists(t, filepath.Join(filepath.Dir(file), "internal"))

	editor.Replace(file, " TODO: say why this is safe", "")
	diagnostics := editor.Diagnostics(file)
	require.Equal(t, []string{"badignore", "nojitter"}, codes(diagnostics))
	assert.Empty(t, editor.Actions(file, diagnostics[0].Range))
}

func TestIgnoreCommentStaysOutOfStringsAndComments(t *testing.T) {
	for _, lead := range []string{"\tf(`a\nb`, ", "\t/* a\r\nb */ f(`\n`, "} {
		text := "package p\n\nfunc _() {\n" + lead + "retry())\n}\n"
		at := ignoreComment(text, workspace.Finding{Rule: rule.NoJitter, Site: strings.Index(text, "retry")})
		assert.Equal(t, strings.Index(text, lead), at.Start, lead)
	}
}

func TestFixIsRefusedOnceTheBufferHasChanged(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": lockstep})
	fix := editor.Actions(file, wholeFile)[0]
	editor.Replace(file, "return err", "return  err") // moves nothing that the fix touches
	requireCode(t, protocol.CodeContentModified, editor.Apply(fix))

	editor.CloseFile(file)
	requireCode(t, protocol.CodeContentModified, editor.Apply(fix))
	editor.OpenText(file, lockstep+"\n") // with the version that the fix was made for
	requireCode(t, protocol.CodeContentModified, editor.Apply(fix))
	require.ErrorContains(t, editor.Call(t.Context(), "workspace/executeCommand", fix.Command, nil), "the fix was not applied")
	assert.NoDirExists(t, filepath.Join(filepath.Dir(file), "internal"))
}

func TestActionsAreForTheLatestKeystroke(t *testing.T) {
	t.Parallel()
	file := filepath.Join(drivertest.Module(t, drivertest.Files{"p.go": lockstep}), "p.go")
	editor := lsptest.Start(t, serveWith(never), protocol.ClientCapabilities{})
	editor.Open(file)
	editor.Diagnostics(file)
	editor.Replace(file, "func Deliver", "// Deliver\n// delivers.\nfunc Deliver")
	require.NoError(t, editor.Apply(editor.Actions(file, editor.Find(file, header))[0]))
	editor.Save(file)
	requireBuilds(t, filepath.Dir(file))
}

func TestOrdinaryFilesGetTheSameFix(t *testing.T) {
	clean := strings.Replace(lockstep, "for attempt", "/* é😀世 */ for attempt", 1)
	editor, file := open(t, drivertest.Files{"p.go": clean})
	fixed := func(text string) string {
		editor.Replace(file, editor.Text(file), text)
		diagnostics := editor.Diagnostics(file)
		require.Len(t, diagnostics, 1)
		assert.Equal(t, editor.Find(file, header), diagnostics[0].Range)
		require.NoError(t, editor.Apply(editor.Actions(file, wholeFile)[0]))
		return editor.Text(file)
	}
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	want := fixed(clean)
	assert.Contains(t, want, "/* é😀世 */")
	assert.Equal(t, crlf(want), fixed(crlf(clean)))
	assert.Equal(t, "\ufeff"+want, fixed("\ufeff"+clean))
	assert.Equal(t, strings.TrimSuffix(want, "\n"), fixed(strings.TrimSuffix(clean, "\n")))
}

func TestFailureToWriteTheHelperIsReported(t *testing.T) {
	editor, file := open(t, drivertest.Files{"p.go": lockstep})
	var fix protocol.CodeAction
	require.NoError(t, editor.Call(t.Context(), "codeAction/resolve", editor.Actions(file, wholeFile)[0], &fix))
	drivertest.Write(t, filepath.Dir(file), drivertest.Files{"internal": "a file in the way"})
	assert.ErrorContains(t, editor.Apply(fix), "cannot write the backoff helper")
}
