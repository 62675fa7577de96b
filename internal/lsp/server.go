// Package lsp is retrylint's language server. It runs beside gopls, and shows
// the findings and fixes that the command would.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
	"github.com/retrylint/retrylint/internal/lsp/workspace"
)

const serverName = "retrylint"

// typingPause is longer than the gap between a quick typist's keys, and
// shorter than a delay that people notice.
const typingPause = 120 * time.Millisecond

// Serve talks to an editor until it leaves or ctx is cancelled. It returns an
// error unless the editor asked for a shutdown first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	return newServer(version, nil, typingPause).serve(ctx, in, out)
}

type phase int

const (
	starting phase = iota
	running
	shutDown
)

type server struct {
	version string
	pause   time.Duration
	// client is set by initialize, before anything reads it.
	client protocol.ClientCapabilities

	// turn is held while the workspace is in use. Unlike a mutex, it lets a
	// cancelled check stop waiting.
	turn      chan struct{}
	workspace *workspace.Workspace

	mu        sync.Mutex
	conn      *jsonrpc2.Conn
	phase     phase
	documents map[string]*document // by file name
	revisions int                  // counts the texts that documents have had
	requests  map[jsonrpc2.ID]context.CancelFunc
	refused   protocol.ActionRef // the last action that was chosen too late
}

func newServer(version string, rules []*analysis.Analyzer, pause time.Duration) *server {
	return &server{
		version:   version,
		pause:     pause,
		turn:      make(chan struct{}, 1),
		workspace: workspace.New(rules),
		documents: map[string]*document{},
		requests:  map[jsonrpc2.ID]context.CancelFunc{},
	}
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	stdio := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out}
	s.mu.Lock()
	s.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(stdio, jsonrpc2.VSCodeObjectCodec{}), s)
	s.mu.Unlock()
	<-s.conn.DisconnectNotify()

	s.turn <- struct{}{} // so that no go command outlives the server
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase != shutDown {
		return errors.New("the editor left without a shutdown request")
	}
	return nil
}

// Handle takes the editor's messages in order. It must not wait for a check, or
// it would miss the change that cancels it.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case req.Method == "exit":
		conn.Close()
	case req.Notif && s.phase == running:
		if err := s.notified(ctx, req); err != nil {
			s.log(ctx, protocol.Error, req.Method+": "+err.Error())
		}
	case req.Notif:
	case req.Method == "initialize" && s.phase == starting:
		answer(ctx, conn, req, s.initialize)
	case s.phase == starting:
		refuse(ctx, conn, req, protocol.CodeServerNotInitialized, "the first request must be initialize")
	case s.phase == shutDown:
		refuse(ctx, conn, req, jsonrpc2.CodeInvalidRequest, "the server is shut down")
	case req.Method == "initialize":
		refuse(ctx, conn, req, jsonrpc2.CodeInvalidRequest, "the server is already initialized")
	case req.Method == "shutdown":
		answer(ctx, conn, req, s.shutdown)
	case req.Method == "textDocument/hover":
		answer(ctx, conn, req, s.hover)
	case req.Method == "textDocument/codeAction":
		answerLater(ctx, s, req, s.codeActions)
	case req.Method == "codeAction/resolve":
		answerLater(ctx, s, req, s.resolve)
	case req.Method == "workspace/executeCommand":
		answer(ctx, conn, req, s.execute)
	default:
		refuse(ctx, conn, req, jsonrpc2.CodeMethodNotFound, "retrylint does not offer "+req.Method)
	}
}

func (s *server) notified(ctx context.Context, req *jsonrpc2.Request) error {
	switch req.Method {
	case "initialized":
		s.watchFiles(ctx)
	case "textDocument/didOpen":
		return heed(ctx, req, s.didOpen)
	case "textDocument/didChange":
		return heed(ctx, req, s.didChange)
	case "textDocument/didSave":
		return heed(ctx, req, s.didSave)
	case "textDocument/didClose":
		return heed(ctx, req, s.didClose)
	case "workspace/didChangeWatchedFiles":
		s.scheduleAll(ctx)
	case "$/cancelRequest":
		return heed(ctx, req, func(_ context.Context, params struct{ ID jsonrpc2.ID }) {
			if cancel := s.requests[params.ID]; cancel != nil {
				cancel()
			}
		})
	}
	return nil
}

func (s *server) initialize(_ context.Context, params protocol.InitializeParams) (protocol.InitializeResult, error) {
	s.client, s.phase = params.Capabilities, running
	return protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: serverName, Version: s.version},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:       protocol.TextDocumentSyncOptions{OpenClose: true, Change: protocol.Incremental, Save: true},
			HoverProvider:          true,
			CodeActionProvider:     protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{quickFix, fixOnSave}, ResolveProvider: true},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{writeHelperCommand}},
		},
	}, nil
}

// watchFiles asks to hear of changes made outside the editor. Without that, the
// next edit or save finds them.
func (s *server) watchFiles(ctx context.Context) {
	if !s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		return
	}
	watch := protocol.Registration{ID: "files", Method: "workspace/didChangeWatchedFiles"}
	for _, name := range []string{"*.go", "go.mod", "go.sum", "go.work", "modules.txt", config.FileName, baseline.FileName} {
		watch.Options.Watchers = append(watch.Options.Watchers, protocol.FileSystemWatcher{GlobPattern: "**/" + name})
	}
	go func() {
		params := protocol.RegistrationParams{Registrations: []protocol.Registration{watch}}
		if err := s.conn.Call(ctx, "client/registerCapability", params, nil); err != nil {
			s.log(ctx, protocol.Warning, "cannot watch files: "+err.Error())
		}
	}()
}

// none is the parameters or the result of a request that has none.
type none *struct{}

func (s *server) shutdown(context.Context, none) (none, error) {
	s.phase = shutDown
	for _, doc := range s.documents {
		doc.cancel()
	}
	return nil, nil
}

// notify, like every write here, drops its error: the connection is then
// broken, which ends the server.
func (s *server) notify(ctx context.Context, method string, params any) {
	_ = s.conn.Notify(ctx, method, params)
}

func (s *server) log(ctx context.Context, severity protocol.Severity, message string) {
	s.notify(ctx, "window/logMessage", protocol.LogMessageParams{Type: severity, Message: message})
}

func decode[P any](req *jsonrpc2.Request) (params P, err error) {
	if req.Params != nil {
		err = json.Unmarshal(*req.Params, &params)
	}
	return params, err
}

func heed[P any](ctx context.Context, req *jsonrpc2.Request, handle func(context.Context, P)) error {
	params, err := decode[P](req)
	if err == nil {
		handle(ctx, params)
	}
	return err
}

func answer[P, R any](ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request, handle func(context.Context, P) (R, error)) {
	params, err := decode[P](req)
	if err != nil {
		refuse(ctx, conn, req, jsonrpc2.CodeInvalidParams, err.Error())
		return
	}
	var result R
	err = crash.Catch(func() (err error) {
		result, err = handle(ctx, params)
		return err
	})
	switch {
	case err == nil:
		_ = conn.Reply(ctx, req.ID, result)
	case ctx.Err() != nil:
		refuse(ctx, conn, req, protocol.CodeRequestCancelled, "cancelled")
	case errors.Is(err, errModified):
		refuse(ctx, conn, req, protocol.CodeContentModified, err.Error())
	default:
		refuse(ctx, conn, req, protocol.CodeRequestFailed, err.Error())
	}
}

// answerLater calls handle without s.mu, and lets the editor cancel it.
func answerLater[P, R any](ctx context.Context, s *server, req *jsonrpc2.Request, handle func(context.Context, P) (R, error)) {
	ctx, cancel := context.WithCancel(ctx)
	s.requests[req.ID] = cancel
	go func() {
		defer cancel()
		answer(ctx, s.conn, req, handle)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.requests, req.ID)
	}()
}

func refuse(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request, code int64, message string) {
	_ = conn.ReplyWithError(ctx, req.ID, &jsonrpc2.Error{Code: code, Message: message})
}
