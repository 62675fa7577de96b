package lsp

import (
	"context"
	"path/filepath"
	"time"

	"github.com/retrylint/retrylint/internal/lsp/protocol"
	"github.com/retrylint/retrylint/internal/lsp/workspace"
)

// A document is an open Go file. The server's mutex guards it, and the methods
// in this file are called with it held.
type document struct {
	revision
	// shown is what the editor was last told, which may be about an older text.
	shown outcome
	// cancel stops the check that is scheduled or running.
	cancel context.CancelFunc
}

// A revision is one text of a document.
type revision struct {
	uri     protocol.URI
	name    string
	text    string
	version int
	// serial identifies the revision. The editor's version does not, since it
	// starts again when the file is reopened.
	serial int
}

func (s *server) revise(doc *document, text string, version int) {
	s.revisions++
	doc.text, doc.version, doc.serial = text, version, s.revisions
}

func (s *server) didOpen(ctx context.Context, params protocol.TextDocumentParams) {
	item := params.TextDocument
	name := item.URI.Path()
	if filepath.Ext(name) != ".go" {
		return
	}
	if s.documents[name] == nil {
		s.documents[name] = &document{cancel: func() {}}
	}
	doc := s.documents[name]
	doc.uri, doc.name = item.URI, name
	s.revise(doc, item.Text, item.Version)
	s.schedulePackage(ctx, doc)
	s.schedule(ctx, doc, 0)
}

func (s *server) didChange(ctx context.Context, params protocol.DidChangeParams) {
	doc := s.documents[params.TextDocument.URI.Path()]
	if doc == nil {
		return
	}
	text := doc.text
	for _, change := range params.ContentChanges {
		text = change.Apply(text)
	}
	s.revise(doc, text, params.TextDocument.Version)
	s.schedulePackage(ctx, doc)
}

// didSave brings the importers up to date, which typing leaves alone.
func (s *server) didSave(ctx context.Context, params protocol.TextDocumentParams) {
	s.scheduleAll(ctx)
	if doc := s.documents[params.TextDocument.URI.Path()]; doc != nil {
		s.schedule(ctx, doc, 0)
	}
}

func (s *server) didClose(ctx context.Context, params protocol.TextDocumentParams) {
	doc := s.documents[params.TextDocument.URI.Path()]
	if doc == nil {
		return
	}
	doc.cancel()
	delete(s.documents, doc.name)
	s.notify(ctx, "textDocument/publishDiagnostics", protocol.PublishDiagnosticsParams{URI: doc.uri, Diagnostics: []protocol.Diagnostic{}})
	s.scheduleAll(ctx) // its unsaved changes are gone
	go s.trim(ctx)
}

func (s *server) scheduleAll(ctx context.Context) {
	for _, doc := range s.documents {
		s.schedule(ctx, doc, s.pause)
	}
}

func (s *server) schedulePackage(ctx context.Context, of *document) {
	for _, doc := range s.documents {
		if filepath.Dir(doc.name) == filepath.Dir(of.name) {
			s.schedule(ctx, doc, s.pause)
		}
	}
}

// schedule checks a document after a delay, instead of any earlier check.
func (s *server) schedule(ctx context.Context, doc *document, delay time.Duration) {
	doc.cancel()
	ctx, doc.cancel = context.WithCancel(ctx)
	rev := doc.revision
	go func() {
		select {
		case <-ctx.Done():
		case <-time.After(delay):
			_, _ = s.check(ctx, rev, publishAlways) // it fails only if a later check replaces it
		}
	}()
}

func (s *server) buffers() workspace.Buffers {
	buffers := workspace.Buffers{}
	for name, doc := range s.documents {
		buffers[name] = []byte(doc.text)
	}
	return buffers
}

// isCurrent reports whether the editor still has the revision.
func (s *server) isCurrent(rev revision) bool {
	doc := s.documents[rev.name]
	return doc != nil && doc.serial == rev.serial
}
