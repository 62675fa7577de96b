// Package protocol declares the part of the Language Server Protocol 3.17 that
// retrylint speaks. Types have the names that the specification gives them.
package protocol

import "strings"

// Error codes, beyond those of JSON-RPC.
const (
	CodeServerNotInitialized = -32002
	CodeRequestCancelled     = -32800
	CodeContentModified      = -32801
	CodeRequestFailed        = -32803
)

// A Position counts lines and UTF-16 code units from zero.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// A Range excludes its end.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Location is a range of any file.
type Location struct {
	URI   URI   `json:"uri"`
	Range Range `json:"range"`
}

// A TextDocument stands for the specification's several ways to identify a
// document, each of which leaves out some of these fields.
type TextDocument struct {
	URI     URI    `json:"uri"`
	Version int    `json:"version"`
	Text    string `json:"text,omitempty"`
}

// TextDocumentParams are those of didOpen, didSave and didClose.
type TextDocumentParams struct {
	TextDocument TextDocument `json:"textDocument"`
}

// DidChangeParams hold changes that apply one after the other.
type DidChangeParams struct {
	TextDocument   TextDocument    `json:"textDocument"`
	ContentChanges []ContentChange `json:"contentChanges"`
}

// A ContentChange without a range replaces the whole text.
type ContentChange struct {
	Range *Range `json:"range,omitempty"`
	Text  string `json:"text"`
}

// A Severity ranks a diagnostic or a log message.
type Severity int

// The severities, which diagnostics and messages number alike.
const (
	Error Severity = iota + 1
	Warning
	Information
)

// A Diagnostic is a finding or a failure.
type Diagnostic struct {
	Range    Range                `json:"range"`
	Severity Severity             `json:"severity"`
	Code     string               `json:"code,omitempty"`
	Source   string               `json:"source"`
	Message  string               `json:"message"`
	Related  []RelatedInformation `json:"relatedInformation,omitempty"`
}

// RelatedInformation is a second place that explains a diagnostic.
type RelatedInformation struct {
	Location Location `json:"location"`
	Message  string   `json:"message"`
}

// PublishDiagnosticsParams replace all diagnostics of a document.
type PublishDiagnosticsParams struct {
	URI         URI          `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []Diagnostic `json:"diagnostics"`
}

// LogMessageParams hold a line for the editor's log.
type LogMessageParams struct {
	Type    Severity `json:"type"`
	Message string   `json:"message"`
}

// A CodeActionKind is a path of names, joined by dots.
type CodeActionKind string

// Includes reports whether other is k or lies beneath it.
func (k CodeActionKind) Includes(other CodeActionKind) bool {
	return k == "" || strings.HasPrefix(string(other)+".", string(k)+".")
}

// CodeActionParams ask for the actions that apply to a range.
type CodeActionParams struct {
	TextDocument TextDocument      `json:"textDocument"`
	Range        Range             `json:"range"`
	Context      CodeActionContext `json:"context"`
}

// A CodeActionContext may restrict the kinds of action.
type CodeActionContext struct {
	Only []CodeActionKind `json:"only,omitempty"`
}

// A CodeAction is an edit, and then a command.
type CodeAction struct {
	Title       string         `json:"title"`
	Kind        CodeActionKind `json:"kind"`
	Diagnostics []Diagnostic   `json:"diagnostics,omitempty"`
	IsPreferred bool           `json:"isPreferred,omitempty"`
	Edit        *WorkspaceEdit `json:"edit,omitempty"`
	Command     *Command       `json:"command,omitempty"`
	Data        ActionRef      `json:"data"`
}

// An ActionRef identifies an action. It is retrylint's own, and stands where
// the protocol lets a server put anything.
type ActionRef struct {
	URI URI `json:"uri"`
	// Serial is that of the document's text when the action was offered.
	Serial int    `json:"serial"`
	ID     string `json:"id"`
}

// A Command is also the parameters of executeCommand.
type Command struct {
	Title     string      `json:"title,omitempty"`
	Command   string      `json:"command"`
	Arguments []ActionRef `json:"arguments"`
}

// A WorkspaceEdit changes given versions of documents.
type WorkspaceEdit struct {
	DocumentChanges []TextDocumentEdit `json:"documentChanges"`
}

// A TextDocumentEdit holds edits that all refer to the text before any of them.
type TextDocumentEdit struct {
	TextDocument TextDocument `json:"textDocument"`
	Edits        []TextEdit   `json:"edits"`
}

// A TextEdit replaces a range.
type TextEdit struct {
	Range   Range  `json:"range"`
	NewText string `json:"newText"`
}

// HoverParams ask about a position.
type HoverParams struct {
	TextDocument TextDocument `json:"textDocument"`
	Position     Position     `json:"position"`
}

// A Hover explains a range.
type Hover struct {
	Contents MarkupContent `json:"contents"`
	Range    Range         `json:"range"`
}

// A MarkupKind is a format of text for people.
type MarkupKind string

// The formats.
const (
	PlainText MarkupKind = "plaintext"
	Markdown  MarkupKind = "markdown"
)

// MarkupContent is text for people.
type MarkupContent struct {
	Kind  MarkupKind `json:"kind"`
	Value string     `json:"value"`
}
