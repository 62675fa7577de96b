package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
	"github.com/retrylint/retrylint/internal/lsp/workspace"
	"github.com/retrylint/retrylint/internal/project"
)

const (
	quickFix  protocol.CodeActionKind = "quickfix"
	fixOnSave protocol.CodeActionKind = "source.fixAll.retrylint"
)

// writeHelperCommand writes the helper's copy for a document's module. An edit
// that made the files would leave them unsaved, and so empty, in most editors.
const writeHelperCommand = "retrylint.writeHelper"

// actionData lets resolve find an action again.
type actionData struct {
	URI    protocol.URI `json:"uri"`
	Serial int          `json:"serial"`
	ID     string       `json:"id"`
}

// state returns the current revision of a document and the outcome last shown.
func (s *server) state(uri protocol.URI) (rev revision, shown outcome, open bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	doc := s.documents[uri.Path()]
	if doc == nil {
		return rev, shown, false
	}
	return doc.revision, doc.shown, true
}

func (s *server) codeActions(ctx context.Context, params protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	asked := func(kind protocol.CodeActionKind) bool {
		return slices.ContainsFunc(params.Context.Only, func(only protocol.CodeActionKind) bool { return only.Includes(kind) })
	}
	actions := []protocol.CodeAction{}
	rev, shown, open := s.state(params.TextDocument.URI)
	if !open {
		return actions, nil
	}
	m := protocol.NewMapper(rev.text)
	// Whole lines count, since a cursor is seldom on the underlined part.
	inRange := func(f workspace.Finding) bool {
		at := m.Range(f.Start, f.End)
		return at.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= at.End.Line
	}
	wantsFixes := len(params.Context.Only) == 0 || asked(quickFix)
	// Editors ask whenever the cursor moves, and mostly there is nothing.
	if shown.serial == rev.serial && !slices.ContainsFunc(shown.Findings, inRange) {
		wantsFixes = false
	}
	if !wantsFixes && !asked(fixOnSave) {
		return actions, nil
	}

	o, err := s.check(ctx, rev, publishNews)
	if err != nil {
		return nil, err
	}
	for _, r := range o.remedies() {
		wanted := wantsFixes && slices.ContainsFunc(r.findings, inRange)
		if r.kind == fixOnSave {
			wanted = asked(fixOnSave)
		}
		if !wanted {
			continue
		}
		action := protocol.CodeAction{Title: r.title, Kind: r.kind, IsPreferred: r.preferred}
		for _, f := range r.findings {
			action.Diagnostics = append(action.Diagnostics, diagnosticOf(m, f))
		}
		if action.Data, err = json.Marshal(actionData{rev.uri, rev.serial, r.id}); err != nil {
			return nil, err
		}
		if r.kind == fixOnSave || !s.resolvesLater() {
			if err := o.complete(&action, r); err != nil {
				return nil, err
			}
		}
		actions = append(actions, action)
	}
	return actions, nil
}

// resolvesLater reports whether the editor will ask for an action's edit once
// the user has chosen it. The text may change while a menu is open, and not
// every editor heeds the version on an edit, so that is the time to compare.
func (s *server) resolvesLater() bool {
	properties := s.client.TextDocument.CodeAction.ResolveSupport.Properties
	return slices.Contains(properties, "edit") && slices.Contains(properties, "command")
}

func (s *server) resolve(ctx context.Context, action protocol.CodeAction) (protocol.CodeAction, error) {
	var data actionData
	if err := json.Unmarshal(action.Data, &data); err != nil {
		return action, fmt.Errorf("this is not an action of retrylint's: %w", err)
	}
	rev, _, open := s.state(data.URI)
	if !open || rev.serial != data.Serial {
		return action, errModified
	}
	o, err := s.check(ctx, rev, publishNews)
	if err != nil {
		return action, err
	}
	for _, r := range o.remedies() {
		if r.id == data.ID {
			err := o.complete(&action, r)
			return action, err
		}
	}
	return action, errModified
}

// complete gives an action its edit and its command.
func (o outcome) complete(action *protocol.CodeAction, r remedy) error {
	edits, err := o.textEdits(r)
	if err != nil {
		return fmt.Errorf("%s: %w", r.title, err)
	}
	action.Edit = &protocol.WorkspaceEdit{DocumentChanges: []protocol.TextDocumentEdit{{
		TextDocument: protocol.TextDocument{URI: o.uri, Version: o.version},
		Edits:        edits,
	}}}
	if r.needsHelper {
		action.Command = &protocol.Command{Title: "Write the backoff helper", Command: writeHelperCommand, Arguments: []protocol.URI{o.uri}}
	}
	return nil
}

func (s *server) execute(ctx context.Context, command protocol.Command) (none, error) {
	if command.Command != writeHelperCommand {
		return nil, fmt.Errorf("unknown command %q", command.Command)
	}
	if len(command.Arguments) != 1 || command.Arguments[0].Path() == "" {
		return nil, errors.New(writeHelperCommand + " takes the URI of one file")
	}
	// The module is looked at afresh, so nothing that has appeared in it since
	// the fix was offered is overwritten.
	root := project.ModuleRoot(filepath.Dir(command.Arguments[0].Path()))
	if root == "" {
		return nil, fmt.Errorf("%s is not in a module", command.Arguments[0])
	}
	if _, err := helper.Install(root); err != nil {
		return nil, fmt.Errorf("cannot write the backoff helper: %w", err)
	}
	s.scheduleAll(ctx)
	return nil, nil
}
