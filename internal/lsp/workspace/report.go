package workspace

import (
	"bytes"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
	"github.com/retrylint/retrylint/internal/rule"
)

// A Report is what the rules say about one buffer. It refers to no syntax or
// types, so it is cheap to keep.
type Report struct {
	Findings []Finding
	// Failures say why the findings may be incomplete.
	Failures []Failure
	// Imports is for tidying the file after a fix.
	Imports edit.Names
	// Helper is set if any finding needs it.
	Helper *helper.Helper
}

// A Finding is placed by byte offsets of the buffer.
type Finding struct {
	Rule       rule.Name
	Message    string
	Start, End int
	// Site is the start of the retry that the finding is about.
	Site    int
	Related []protocol.RelatedInformation
	Fix     *Fix
}

// A Fix cures a finding.
type Fix struct {
	Title string
	Edits []edit.Edit
	// NeedsHelper says that it compiles only once the helper's files are written.
	NeedsHelper bool
}

// A Failure stands at the function whose analysis failed, or else at the top.
type Failure struct {
	Offset int
	Err    error
}

// report extracts the part of a package's result that concerns one file.
func (c *check) report(state *checked, name string) *Report {
	r := &Report{Imports: state.verdict.importNames, Helper: state.verdict.Helper}
	for _, failure := range state.verdict.Failures {
		at := c.locate(failure.Pos)
		if at.name != name {
			at.offset = 0
		}
		r.Failures = append(r.Failures, Failure{at.offset, failure.Err})
	}
	for _, shown := range state.verdict.Findings {
		at := c.locate(shown.At.Pos)
		if at.name != name {
			continue
		}
		f := Finding{
			Rule: shown.Rule, Message: shown.Message,
			Start: at.offset, End: c.end(at, shown.At.End), Site: c.locate(shown.Site.Pos).offset,
		}
		for _, related := range shown.Related {
			if at := c.locate(related.Pos); at.text != nil {
				span := protocol.NewMapper(string(at.text)).Range(at.offset, c.end(at, related.End))
				location := protocol.Location{URI: protocol.FileURI(at.name), Range: span}
				f.Related = append(f.Related, protocol.RelatedInformation{Location: location, Message: related.Message})
			}
		}
		if shown.Fix != nil {
			f.Fix = &Fix{shown.Fix.Message, edit.FromFix(c.fset, shown.Fix), shown.NeedsInit}
		}
		r.Findings = append(r.Findings, f)
	}
	return r
}

// A place is an offset in a file that the user wrote.
type place struct {
	name   string
	text   []byte
	offset int
}

func (c *check) end(start place, pos token.Pos) int {
	if end := c.locate(pos); end.name == start.name {
		return max(start.offset, end.offset)
	}
	return start.offset
}

// locate returns the zero place if the position is in no file that can be read.
func (c *check) locate(pos token.Pos) place {
	file := c.fset.File(pos)
	if file == nil {
		return place{}
	}
	// Only in cgo's output, which lies in the build cache under a name with no
	// extension, does a //line directive lead to what the user sees.
	translated := filepath.Ext(file.Name()) != ".go"
	at := file.PositionFor(pos, translated)
	text, err := c.files.read(at.Filename)
	if err != nil {
		return place{}
	}
	if translated {
		lines := slices.Collect(bytes.Lines(text))
		at.Offset = len(bytes.Join(lines[:min(at.Line-1, len(lines))], nil)) + max(at.Column-1, 0)
	}
	return place{at.Filename, text, min(at.Offset, len(text))}
}
