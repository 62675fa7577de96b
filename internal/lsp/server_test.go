package lsp

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/lsp/lsptest"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
)

func TestLifecycle(t *testing.T) {
	editor, ctx := lsptest.Connect(t, serveWith(0)), t.Context()
	requireCode(t, protocol.CodeServerNotInitialized, editor.Call(ctx, "textDocument/hover", nil, nil))

	var result json.RawMessage
	require.NoError(t, editor.Call(ctx, "initialize", struct{}{}, &result))
	assert.JSONEq(t, `{
		"serverInfo": {"name": "retrylint", "version": "v1.2.3"},
		"capabilities": {
			"textDocumentSync": {"openClose": true, "change": 2, "save": true},
			"hoverProvider": true,
			"codeActionProvider": {"codeActionKinds": ["quickfix", "source.fixAll.retrylint"], "resolveProvider": true},
			"executeCommandProvider": {"commands": ["retrylint.writeHelper"]}
		}
	}`, string(result))
	requireCode(t, jsonrpc2.CodeInvalidRequest, editor.Call(ctx, "initialize", struct{}{}, nil))
	requireCode(t, jsonrpc2.CodeMethodNotFound, editor.Call(ctx, "textDocument/completion", nil, nil))

	require.NoError(t, editor.Call(ctx, "shutdown", nil, nil))
	requireCode(t, jsonrpc2.CodeInvalidRequest, editor.Call(ctx, "textDocument/hover", nil, nil))
	editor.Send("exit", nil)
	assert.NoError(t, editor.Wait())
}

func TestExitWithoutShutdownFails(t *testing.T) {
	editor := lsptest.Start(t, serveWith(0), protocol.ClientCapabilities{})
	editor.Send("exit", nil)
	assert.ErrorContains(t, editor.Wait(), "without a shutdown")
}

func TestAsksToWatchWhatFindingsDependOn(t *testing.T) {
	editor := lsptest.Start(t, serveWith(0), lsptest.Modern())
	assert.Subset(t, editor.Watched(), []string{"**/*.go", "**/go.mod", "**/go.work", "**/.retrylint.yaml", "**/.retrylint-baseline.json"})
}

func TestBadMessagesAreSurvived(t *testing.T) {
	editor, ctx := lsptest.Start(t, serveWith(0), protocol.ClientCapabilities{}), t.Context()
	unopened := protocol.TextDocument{URI: protocol.FileURI(filepath.Join(t.TempDir(), "p.go"))}
	for _, method := range []string{"didChange", "didSave", "didClose"} {
		editor.Send("textDocument/"+method, protocol.TextDocumentParams{TextDocument: unopened})
	}
	editor.Send("textDocument/didOpen", protocol.TextDocumentParams{TextDocument: protocol.TextDocument{URI: "untitled:1.go", Text: lockstep}})
	editor.Send("textDocument/didOpen", []int{1})

	requireCode(t, jsonrpc2.CodeInvalidParams, editor.Call(ctx, "textDocument/codeAction", []int{1}, nil))
	requireCode(t, protocol.CodeContentModified, editor.Call(ctx, "codeAction/resolve", protocol.CodeAction{}, nil))
	for _, command := range []protocol.Command{
		{Command: "other", Arguments: []protocol.ActionRef{{URI: unopened.URI}}},
		{Command: writeHelperCommand},
		{Command: writeHelperCommand, Arguments: []protocol.ActionRef{{URI: unopened.URI}}}, // in no module
	} {
		requireCode(t, protocol.CodeRequestFailed, editor.Call(ctx, "workspace/executeCommand", command, nil))
	}
	var actions json.RawMessage
	require.NoError(t, editor.Call(ctx, "textDocument/codeAction", protocol.CodeActionParams{TextDocument: unopened}, &actions))
	assert.JSONEq(t, "[]", string(actions))
	require.Len(t, editor.Logged(), 1)
	assert.Contains(t, editor.Logged()[0], "textDocument/didOpen: json")
}

func TestWaitingRequestCanBeCancelled(t *testing.T) {
	s := newServer("", nil, never)
	s.turn <- struct{}{} // as if a long check were running
	editor := lsptest.Start(t, s.serve, lsptest.Modern())
	defer func() { <-s.turn }()
	file := filepath.Join(drivertest.Module(t, nil), "p.go")
	editor.OpenText(file, lockstep)

	id, params := jsonrpc2.ID{Num: 99}, protocol.CodeActionParams{TextDocument: protocol.TextDocument{URI: protocol.FileURI(file)}}
	call, err := editor.DispatchCall(t.Context(), "textDocument/codeAction", params, jsonrpc2.PickID(id))
	require.NoError(t, err)
	assert.Nil(t, editor.Hover(file, protocol.Position{}), "other requests do not wait")
	editor.Send("$/cancelRequest", map[string]jsonrpc2.ID{"id": id})
	requireCode(t, protocol.CodeRequestCancelled, call.Wait(t.Context(), nil))
}
