package lsp

import (
	"context"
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
		action := o.offer(r)
		if r.kind == fixOnSave || !s.resolvesLater() {
			if action.Edit, err = o.workspaceEdit(r); err != nil {
				return nil, err
			}
		}
		actions = append(actions, action)
	}
	return actions, nil
}

// offer returns the action for a remedy, without its edit. The command cannot
// wait for resolve too, because Helix runs only the one that it first saw.
func (o outcome) offer(r remedy) protocol.CodeAction {
	ref := protocol.ActionRef{URI: o.uri, Serial: o.serial, ID: r.id}
	action := protocol.CodeAction{Title: r.title, Kind: r.kind, IsPreferred: r.preferred, Data: ref}
	m := protocol.NewMapper(o.text)
	for _, f := range r.findings {
		action.Diagnostics = append(action.Diagnostics, diagnosticOf(m, f))
	}
	if r.needsHelper {
		action.Command = &protocol.Command{Title: "Write the backoff helper", Command: writeHelperCommand, Arguments: []protocol.ActionRef{ref}}
	}
	return action
}

// resolvesLater reports whether the editor will ask for an action's edit once
// the user has chosen it. The text may change while a menu is open, and not
// every editor heeds the version on an edit, so that is the time to compare.
func (s *server) resolvesLater() bool {
	return slices.Contains(s.client.TextDocument.CodeAction.ResolveSupport.Properties, "edit")
}

func (s *server) resolve(ctx context.Context, offered protocol.CodeAction) (protocol.CodeAction, error) {
	action, err := s.complete(ctx, offered.Data)
	if errors.Is(err, errModified) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.refused = offered.Data
	}
	return action, err
}

// complete returns an action with its edit, if it still applies.
func (s *server) complete(ctx context.Context, ref protocol.ActionRef) (action protocol.CodeAction, err error) {
	rev, _, open := s.state(ref.URI)
	if !open || rev.serial != ref.Serial {
		return action, errModified
	}
	o, err := s.check(ctx, rev, publishNews)
	if err != nil {
		return action, err
	}
	for _, r := range o.remedies() {
		if r.id == ref.ID {
			action = o.offer(r)
			action.Edit, err = o.workspaceEdit(r)
			return action, err
		}
	}
	return action, errModified
}

func (s *server) execute(ctx context.Context, command protocol.Command) (none, error) {
	if command.Command != writeHelperCommand {
		return nil, fmt.Errorf("unknown command %q", command.Command)
	}
	if len(command.Arguments) != 1 || command.Arguments[0].URI.Path() == "" {
		return nil, errors.New(writeHelperCommand + " takes the data of one action")
	}
	ref := command.Arguments[0]
	if ref == s.refused {
		// Editors run the command of an action even if they got no edit for it.
		return nil, errors.New("the fix was not applied, because the file has changed since it was offered")
	}
	// The module is looked at afresh, so nothing that has appeared in it since
	// the fix was offered is overwritten.
	root := project.ModuleRoot(filepath.Dir(ref.URI.Path()))
	if root == "" {
		return nil, fmt.Errorf("%s is not in a module", ref.URI.Path())
	}
	if _, err := helper.Install(root); err != nil {
		return nil, fmt.Errorf("cannot write the backoff helper: %w", err)
	}
	s.scheduleAll(ctx)
	return nil, nil
}
