package lsp

import (
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
	"github.com/retrylint/retrylint/internal/lsp/workspace"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/rule"
)

// ignoreReason stands in for the user's, without which the comment would
// silence nothing.
const ignoreReason = "TODO: say why this is safe"

// A remedy is something that the user can do about some findings.
type remedy struct {
	id          string // unique within a revision
	title       string
	kind        protocol.CodeActionKind
	preferred   bool
	findings    []workspace.Finding
	ignores     bool // its one finding, instead of making the edits
	edits       edit.Set
	needsHelper bool
}

// remedies lists all that can be done in a revision, in the order of a menu.
func (o outcome) remedies() []remedy {
	if o.broken {
		return nil
	}
	var fixes, ignores []remedy
	all := remedy{id: "all", title: "Fix all retrylint findings in this file", kind: quickFix}
	timing := remedy{id: "timing", title: "Fix the timing of all retries in this file", kind: fixOnSave}
	for i, f := range o.Findings {
		id := fmt.Sprint(i, " ", f.Rule, " ", f.Start)
		if f.Rule != rule.BadIgnore {
			r := remedy{id: "ignore " + id, title: "Ignore " + string(f.Rule) + " here", kind: quickFix, findings: []workspace.Finding{f}, ignores: true}
			ignores = append(ignores, r)
		}
		if f.Fix == nil {
			continue
		}
		r := remedy{id: "fix " + id, title: f.Fix.Title, kind: quickFix, preferred: true}
		r.include(f)
		fixes = append(fixes, r)
		all.include(f)
		if f.Rule.TimingFix() {
			timing.include(f)
		}
	}
	if len(all.findings) > 1 {
		fixes = append(fixes, all)
	}
	if len(timing.findings) > 0 {
		fixes = append(fixes, timing)
	}
	remedies := slices.Concat(fixes, ignores)
	for i, r := range remedies {
		if r.needsHelper {
			remedies[i].title += o.helperNote()
		}
	}
	return remedies
}

// include adds the fix of a finding, unless it overlaps one already there.
func (r *remedy) include(f workspace.Finding) {
	if r.edits.Add(f.Fix.Edits) {
		r.findings = append(r.findings, f)
		r.needsHelper = r.needsHelper || f.Fix.NeedsHelper
	}
}

// helperNote warns that a fix writes files, which no undo will take back.
func (o outcome) helperNote() string {
	rel, _ := project.Rel(project.ModuleRoot(o.Helper.Dir), o.Helper.Dir)
	return " (writes " + rel + ")"
}

// ignoreComment puts a directive above the line where the finding's site
// starts. Formatting then indents it.
func ignoreComment(text string, f workspace.Finding) edit.Edit {
	at := strings.LastIndexByte(text[:f.Site], '\n') + 1
	for endsInsideToken(text[:at]) {
		at = strings.LastIndexByte(text[:at-1], '\n') + 1
	}
	return edit.Edit{Start: at, End: at, New: fmt.Sprintf("\t//retrylint:ignore %s %s\n", f.Rule, ignoreReason)}
}

// endsInsideToken reports whether the first lines of a valid file end inside a
// raw string or a comment.
func endsInsideToken(lines string) bool {
	var scan scanner.Scanner
	scan.Init(token.NewFileSet().AddFile("", -1, len(lines)), []byte(lines), nil, 0)
	for {
		if _, tok, _ := scan.Scan(); tok == token.EOF {
			return scan.ErrorCount > 0
		}
	}
}

// workspaceEdit returns the lines that a remedy changes, once the file is tidied.
func (o outcome) workspaceEdit(r remedy) (*protocol.WorkspaceEdit, error) {
	if r.ignores {
		r.edits.Add([]edit.Edit{ignoreComment(o.text, r.findings[0])})
	}
	fixed, err := r.edits.Apply([]byte(o.text), o.Imports)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.title, err)
	}
	m := protocol.NewMapper(o.text)
	var edits []protocol.TextEdit
	for _, change := range udiff.Lines(o.text, string(fixed)) {
		edits = append(edits, protocol.TextEdit{Range: m.Range(change.Start, change.End), NewText: change.New})
	}
	document := protocol.TextDocument{URI: o.uri, Version: o.version}
	return &protocol.WorkspaceEdit{DocumentChanges: []protocol.TextDocumentEdit{{TextDocument: document, Edits: edits}}}, nil
}
