// Package ruledoc renders an analyzer's documentation, so that `retrylint
// explain`, SARIF logs and the pages under docs/rules all say the same.
package ruledoc

import (
	"go/doc/comment"
	"strings"

	"github.com/retrylint/retrylint/internal/rule"
)

//go:generate go test -run TestPagesAreFresh -update

// A Doc is the documentation of one rule.
type Doc struct {
	Name    rule.Name
	Summary string
	body    string // in the syntax of a doc comment
}

// Parse reads a line "name: summary", a blank line and a body.
func Parse(name rule.Name, text string) Doc {
	head, body, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), "\n\n")
	summary := strings.TrimPrefix(strings.Join(strings.Fields(head), " "), string(name)+": ")
	return Doc{name, summary, body}
}

// Harm returns the body's first paragraph, on one line.
func (d Doc) Harm() string {
	first, _, _ := strings.Cut(d.body, "\n\n")
	return strings.Join(strings.Fields(first), " ")
}

// Text returns the documentation for a terminal.
func (d Doc) Text() string { return string(d.Name) + ": " + d.Summary + "\n\n" + d.body + "\n" }

// Markdown returns the body, with its examples fenced as Go.
func (d Doc) Markdown() string {
	var blocks []string
	for _, block := range new(comment.Parser).Parse(d.body).Content {
		if code, ok := block.(*comment.Code); ok {
			blocks = append(blocks, "```go\n"+code.Text+"```\n")
			continue
		}
		printer := comment.Printer{HeadingLevel: 2, HeadingID: func(*comment.Heading) string { return "" }}
		blocks = append(blocks, string(printer.Markdown(&comment.Doc{Content: []comment.Block{block}})))
	}
	return strings.Join(blocks, "\n")
}
