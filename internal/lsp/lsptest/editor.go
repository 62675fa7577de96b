// Package lsptest is an editor for testing the language server.
package lsptest

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/lsp/protocol"
)

// patience bounds a wait that only a fault would exhaust.
const patience = 3 * time.Minute

// An Editor is a connection to a server, and the buffers it has opened there.
type Editor struct {
	*jsonrpc2.Conn
	tb      testing.TB
	buffers map[string]*protocol.TextDocument
	exit    func() error

	mu        sync.Mutex
	changed   chan struct{} // closed and replaced at each message from the server
	published map[string][]protocol.PublishDiagnosticsParams
	logged    []string
	watched   []string
}

// A Server serves one editor.
type Server func(ctx context.Context, in io.Reader, out io.Writer) error

// Connect starts a server, and sends it nothing.
func Connect(tb testing.TB, serve Server) *Editor {
	serverIn, editorOut, err := os.Pipe()
	require.NoError(tb, err)
	editorIn, serverOut, err := os.Pipe()
	require.NoError(tb, err)
	served := make(chan error)
	go func() {
		err := serve(context.Background(), serverIn, serverOut)
		serverIn.Close()
		serverOut.Close()
		editorIn.Close()
		served <- err
	}()
	e := &Editor{
		tb:        tb,
		buffers:   map[string]*protocol.TextDocument{},
		exit:      sync.OnceValue(func() error { return <-served }),
		changed:   make(chan struct{}),
		published: map[string][]protocol.PublishDiagnosticsParams{},
	}
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{editorIn, editorOut}
	stream := jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{})
	e.Conn = jsonrpc2.NewConn(context.Background(), stream, jsonrpc2.HandlerWithError(e.handle), jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	tb.Cleanup(func() {
		e.Close()
		_ = e.exit() // it complains that there was no shutdown
	})
	return e
}

// Start starts a server and initializes it.
func Start(tb testing.TB, serve Server, capabilities protocol.ClientCapabilities) *Editor {
	e := Connect(tb, serve)
	require.NoError(tb, e.Call(tb.Context(), "initialize", protocol.InitializeParams{Capabilities: capabilities}, nil))
	e.Send("initialized", struct{}{})
	return e
}

// Modern returns the capabilities of today's editors.
func Modern() (c protocol.ClientCapabilities) {
	c.Workspace.DidChangeWatchedFiles.DynamicRegistration = true
	c.TextDocument.CodeAction.ResolveSupport.Properties = []string{"edit", "command"}
	c.TextDocument.Hover.ContentFormat = []protocol.MarkupKind{protocol.Markdown, protocol.PlainText}
	return c
}

func (e *Editor) handle(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	var err error
	switch req.Method {
	case "textDocument/publishDiagnostics":
		var params protocol.PublishDiagnosticsParams
		err = json.Unmarshal(*req.Params, &params)
		e.published[params.URI.Path()] = append(e.published[params.URI.Path()], params)
	case "window/logMessage":
		var params protocol.LogMessageParams
		err = json.Unmarshal(*req.Params, &params)
		e.logged = append(e.logged, params.Message)
	case "client/registerCapability":
		var params protocol.RegistrationParams
		err = json.Unmarshal(*req.Params, &params)
		for _, watcher := range params.Registrations[0].Options.Watchers {
			e.watched = append(e.watched, watcher.GlobPattern)
		}
	default:
		e.tb.Errorf("the server sent %s", req.Method)
	}
	if err != nil {
		e.tb.Errorf("%s: %v", req.Method, err)
	}
	close(e.changed)
	e.changed = make(chan struct{})
	return nil, nil
}

// await returns once ready, which is called with the lock held, is true.
func (e *Editor) await(what string, ready func() bool) {
	e.tb.Helper()
	timeout := time.After(patience)
	for {
		e.mu.Lock()
		ok, changed := ready(), e.changed
		e.mu.Unlock()
		if ok {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			require.FailNow(e.tb, "timed out waiting for "+what, "the server logged %q", e.Logged())
		}
	}
}

// Send sends a notification.
func (e *Editor) Send(method string, params any) {
	require.NoError(e.tb, e.Notify(context.Background(), method, params))
}

// Wait returns the server's error once it has ended.
func (e *Editor) Wait() error { return e.exit() }

// Logged returns the server's log.
func (e *Editor) Logged() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.logged)
}

// Watched waits until the server asks to have files watched, and returns the globs.
func (e *Editor) Watched() (globs []string) {
	e.await("watchers", func() bool { globs = e.watched; return globs != nil })
	return globs
}

// Next takes the oldest publication for a file, waiting for one if need be.
func (e *Editor) Next(name string) (params protocol.PublishDiagnosticsParams) {
	e.tb.Helper()
	e.await("diagnostics of "+name, func() bool {
		queue := e.published[name]
		if len(queue) > 0 {
			params, e.published[name] = queue[0], queue[1:]
		}
		return len(queue) > 0
	})
	return params
}

// Unread returns the number of publications for a file that Next has not taken.
func (e *Editor) Unread(name string) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.published[name])
}

// Diagnostics takes publications up to one about the buffer's current text.
func (e *Editor) Diagnostics(name string) []protocol.Diagnostic {
	e.tb.Helper()
	for {
		if params := e.Next(name); params.Version != nil && *params.Version == e.buffers[name].Version {
			return params.Diagnostics
		}
	}
}
