package lsptest

import (
	"os"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/lsp/protocol"
)

// Open opens a file that is on disk.
func (e *Editor) Open(name string) {
	text, err := os.ReadFile(name)
	require.NoError(e.tb, err)
	e.OpenText(name, string(text))
}

// OpenText opens a file with any text. Like Neovim, it starts at version 0.
func (e *Editor) OpenText(name, text string) {
	e.buffers[name] = &protocol.TextDocument{URI: protocol.FileURI(name), Text: text}
	e.Send("textDocument/didOpen", protocol.TextDocumentParams{TextDocument: *e.buffers[name]})
}

// CloseFile discards a buffer.
func (e *Editor) CloseFile(name string) {
	e.Send("textDocument/didClose", protocol.TextDocumentParams{TextDocument: e.identify(name)})
	delete(e.buffers, name)
}

// Save writes a buffer to disk.
func (e *Editor) Save(name string) {
	require.NoError(e.tb, os.WriteFile(name, []byte(e.Text(name)), 0o644))
	e.Send("textDocument/didSave", protocol.TextDocumentParams{TextDocument: e.identify(name)})
}

// Text returns a buffer's text.
func (e *Editor) Text(name string) string { return e.buffers[name].Text }

func (e *Editor) identify(name string) protocol.TextDocument {
	return protocol.TextDocument{URI: e.buffers[name].URI, Version: e.buffers[name].Version}
}

// Find returns the range of the first occurrence of a text in a buffer.
func (e *Editor) Find(name, text string) protocol.Range {
	e.tb.Helper()
	before, _, found := strings.Cut(e.Text(name), text)
	require.True(e.tb, found, "no %q in:\n%s", text, e.Text(name))
	return protocol.Range{Start: endOf(before), End: endOf(before + text)}
}

// endOf and offsetOf do not use protocol.Mapper, so that they can test it.
func endOf(text string) protocol.Position {
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return protocol.Position{Line: strings.Count(text, "\n"), Character: len(utf16.Encode([]rune(lastLine)))}
}

func offsetOf(text string, p protocol.Position) int {
	lines := strings.SplitAfter(text, "\n")
	units := utf16.Encode([]rune(lines[p.Line]))[:p.Character]
	return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(units)))
}

// Slice returns the text of a range of a buffer.
func (e *Editor) Slice(name string, r protocol.Range) string {
	text := e.Text(name)
	return text[offsetOf(text, r.Start):offsetOf(text, r.End)]
}

// Replace types over the first occurrence of a text.
func (e *Editor) Replace(name, old, with string) {
	e.tb.Helper()
	e.edit(name, []protocol.TextEdit{{Range: e.Find(name, old), NewText: with}})
}

// edit makes edits that are in ascending order.
func (e *Editor) edit(name string, edits []protocol.TextEdit) {
	buffer := e.buffers[name]
	var changes []protocol.ContentChange
	for _, edit := range slices.Backward(edits) {
		buffer.Text = buffer.Text[:offsetOf(buffer.Text, edit.Range.Start)] + edit.NewText + buffer.Text[offsetOf(buffer.Text, edit.Range.End):]
		changes = append(changes, protocol.ContentChange{Range: &edit.Range, Text: edit.NewText})
	}
	buffer.Version++
	e.Send("textDocument/didChange", protocol.DidChangeParams{TextDocument: e.identify(name), ContentChanges: changes})
}

// Actions returns the actions for a range.
func (e *Editor) Actions(name string, r protocol.Range, only ...protocol.CodeActionKind) (actions []protocol.CodeAction) {
	e.tb.Helper()
	params := protocol.CodeActionParams{TextDocument: e.identify(name), Range: r, Context: protocol.CodeActionContext{Only: only}}
	require.NoError(e.tb, e.Call(e.tb.Context(), "textDocument/codeAction", params, &actions))
	return actions
}

// Apply carries out an action. It returns the server's error, if there is one.
func (e *Editor) Apply(action protocol.CodeAction) error {
	if action.Edit == nil {
		var resolved protocol.CodeAction
		if err := e.Call(e.tb.Context(), "codeAction/resolve", action, &resolved); err != nil {
			return err
		}
		action.Edit = resolved.Edit // like Helix, take nothing else from it
	}
	for _, change := range action.Edit.DocumentChanges {
		name := change.TextDocument.URI.Path()
		require.Equal(e.tb, e.identify(name), change.TextDocument)
		e.edit(name, change.Edits)
	}
	if action.Command == nil {
		return nil
	}
	return e.Call(e.tb.Context(), "workspace/executeCommand", action.Command, nil)
}

// Hover returns what the server shows at a position, or nil.
func (e *Editor) Hover(name string, p protocol.Position) (hover *protocol.Hover) {
	require.NoError(e.tb, e.Call(e.tb.Context(), "textDocument/hover", protocol.HoverParams{TextDocument: e.identify(name), Position: p}, &hover))
	return hover
}
