package lsp

import (
	"context"
	"go/doc/comment"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/lsp/protocol"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/suite"
)

// hover explains the rules of the findings under the cursor. It goes by what
// the editor shows, and waits for no check.
func (s *server) hover(_ context.Context, params protocol.HoverParams) (*protocol.Hover, error) {
	doc := s.documents[params.TextDocument.URI.Path()]
	if doc == nil {
		return nil, nil
	}
	m := protocol.NewMapper(doc.text)
	offset := m.Offset(params.Position)
	var hover protocol.Hover
	var rules []rule.Name
	for _, f := range doc.shown.findingsIn(doc.revision) {
		if f.Start <= offset && offset <= f.End && !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
			hover.Range = m.Range(f.Start, f.End)
		}
	}
	if rules == nil {
		return nil, nil
	}

	hover.Contents.Kind = protocol.PlainText
	if slices.Contains(s.client.TextDocument.Hover.ContentFormat, protocol.Markdown) {
		hover.Contents.Kind = protocol.Markdown
	}
	var explanations []string
	for _, name := range rules {
		explanation := suite.Explain(name)
		if hover.Contents.Kind == protocol.Markdown {
			explanation = markdown(name, explanation)
		}
		explanations = append(explanations, strings.TrimSpace(explanation))
	}
	hover.Contents.Value = strings.Join(explanations, "\n\n---\n\n")
	return &hover, nil
}

// markdown converts a rule's documentation. It fences the examples itself,
// since editors colour only code whose language is named.
func markdown(name rule.Name, doc string) string {
	printer := comment.Printer{HeadingID: func(*comment.Heading) string { return "" }}
	var blocks []string
	for _, block := range new(comment.Parser).Parse(strings.TrimPrefix(doc, string(name))).Content {
		if code, ok := block.(*comment.Code); ok {
			blocks = append(blocks, "```go\n"+code.Text+"```\n")
		} else {
			blocks = append(blocks, string(printer.Markdown(&comment.Doc{Content: []comment.Block{block}})))
		}
	}
	return "**" + string(name) + "**" + strings.Join(blocks, "\n")
}
