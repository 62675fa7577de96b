package lsp

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
	"github.com/retrylint/retrylint/internal/lsp/workspace"
)

var errModified = errors.New("the file has changed since this was computed")

// An outcome is the report on one revision.
type outcome struct {
	revision
	workspace.Report
	// broken says that the code does not compile. The findings are then left
	// over from an earlier revision, and have no actions.
	broken bool
}

// A publishing says when a check tells the editor of its outcome.
type publishing int

const (
	publishAlways publishing = iota
	// Editors ask for actions whenever diagnostics arrive, so answering them
	// with the same diagnostics would never end.
	publishNews
)

// check returns and publishes the outcome of a revision. It fails only if ctx
// is cancelled or the revision is no longer current.
func (s *server) check(ctx context.Context, rev revision, when publishing) (outcome, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return outcome{}, ctx.Err()
	}
	s.mu.Lock()
	current, buffers := s.isCurrent(rev), s.buffers()
	s.mu.Unlock()
	if !current {
		return outcome{}, errModified
	}

	var report *workspace.Report
	err := crash.Catch(func() (err error) {
		report, err = s.workspace.Check(ctx, buffers, rev.name)
		return err
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return outcome{}, ctx.Err()
	}
	if !s.isCurrent(rev) {
		return outcome{}, errModified
	}
	doc := s.documents[rev.name]
	before, after := doc.shown, outcome{revision: rev}
	switch _, after.broken = errors.AsType[*workspace.CompileError](err); {
	case after.broken:
		after.Findings = before.findingsIn(rev)
		if !before.broken { // showing the error is gopls' job
			s.log(ctx, protocol.Information, rev.name+" is not checked until it compiles: "+err.Error())
		}
	case err != nil:
		after.Failures = []workspace.Failure{{Err: err}}
	default:
		after.Report = *report
	}
	doc.shown = after
	diagnostics := after.diagnostics()
	if when == publishAlways || !reflect.DeepEqual(diagnostics, before.diagnostics()) {
		s.notify(ctx, "textDocument/publishDiagnostics", protocol.PublishDiagnosticsParams{URI: rev.uri, Version: &rev.version, Diagnostics: diagnostics})
	}
	return after, nil
}

// trim frees what only closed documents needed.
func (s *server) trim(ctx context.Context) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return
	}
	s.mu.Lock()
	buffers := s.buffers()
	s.mu.Unlock()
	s.workspace.Trim(buffers)
}

// findingsIn returns the findings whose lines are untouched in a later
// revision, at their new places, so that they do not flicker during typing.
func (o outcome) findingsIn(later revision) []workspace.Finding {
	if o.serial == later.serial || len(o.Findings) == 0 {
		return o.Findings
	}
	changes := udiff.Lines(o.text, later.text)
	var kept []workspace.Finding
	for _, f := range o.Findings {
		shift, touched := 0, false
		for _, change := range changes {
			if change.End <= f.Start {
				shift += len(change.New) - (change.End - change.Start)
			} else if change.Start < f.End {
				touched = true
			}
		}
		if !touched {
			kept = append(kept, workspace.Finding{Rule: f.Rule, Message: f.Message, Start: f.Start + shift, End: f.End + shift})
		}
	}
	return kept
}

func (o outcome) diagnostics() []protocol.Diagnostic {
	m := protocol.NewMapper(o.text)
	diagnostics := []protocol.Diagnostic{}
	for _, f := range o.Findings {
		diagnostics = append(diagnostics, diagnosticOf(m, f))
	}
	for _, failure := range o.Failures {
		line, _, _ := strings.Cut(o.text[failure.Offset:], "\n")
		diagnostics = append(diagnostics, protocol.Diagnostic{
			Range:    m.Range(failure.Offset, failure.Offset+len(line)),
			Severity: protocol.Error,
			Source:   serverName,
			Message:  strings.TrimSpace(failure.Err.Error()),
		})
	}
	return diagnostics
}

func diagnosticOf(m *protocol.Mapper, f workspace.Finding) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range:    m.Range(f.Start, f.End),
		Severity: protocol.Warning,
		Code:     string(f.Rule),
		Source:   serverName,
		Message:  f.Message,
		Related:  f.Related,
	}
}
