// Package output prints findings in each of the command's formats.
package output

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/rule"
)

// A Finding is a report.Shown that no longer needs its package's syntax.
type Finding struct {
	Package string
	Rule    rule.Name
	// Func is the declaration that holds the site.
	Func string
	Note
	Related []Note
	Fix     *Fix
	// NeedsInit says that Fix compiles only once the helper is copied.
	NeedsInit bool
}

// A Note is a message about a range of text.
type Note struct {
	Start, End token.Position
	Message    string
}

// A Fix is a set of edits to one file.
type Fix struct {
	Title, File string
	Edits       []edit.Edit
}

// NewFinding resolves the positions of a finding in a package.
func NewFinding(fset *token.FileSet, pkg string, s report.Shown) Finding {
	note := func(pos, end token.Pos, message string) Note {
		return Note{fset.Position(pos), fset.Position(cmp.Or(end, pos)), message}
	}
	f := Finding{Package: pkg, Rule: s.Rule, Func: s.Entry.Func, Note: note(s.At.Pos, s.At.End, s.Message), NeedsInit: s.NeedsInit}
	for _, r := range s.Related {
		f.Related = append(f.Related, note(r.Pos, r.End, r.Message))
	}
	if s.Fix != nil {
		f.Fix = &Fix{s.Fix.Message, fset.File(s.At.Pos).Name(), edit.FromFix(fset, s.Fix)}
	}
	return f
}

// hosted returns the finding as go vet would give it. Whatever reads our
// output cannot copy the helper either.
func (f Finding) hosted() Finding {
	if f.NeedsInit {
		f.Message, f.Fix, f.NeedsInit = f.Message+report.InitHint, nil, false
	}
	return f
}

// Sort orders findings by place, then by message.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Start.Filename, b.Start.Filename),
			cmp.Compare(a.Start.Line, b.Start.Line),
			cmp.Compare(a.Start.Column, b.Start.Column),
			cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.Package, b.Package),
		)
	})
}

// Count returns a number with its noun, which must have a regular plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// ByRule returns a count such as "2 nojitter, 1 unbounded".
func ByRule(findings []Finding) string {
	counts := map[rule.Name]int{}
	for _, f := range findings {
		counts[f.Rule]++
	}
	var parts []string
	for _, name := range append(rule.All(), rule.BadIgnore) {
		if counts[name] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[name], name))
		}
	}
	return strings.Join(parts, ", ")
}

// Short returns a file's name relative to dir, if it lies there.
func Short(dir, name string) string {
	if rel, inside := project.Rel(dir, name); inside {
		return rel
	}
	return name
}

// Printable escapes the characters that would act on a terminal or end a line.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

const bom = "\ufeff"

// sources caches the lines of files, each with its ending. A file that cannot
// be read, as one named by a //line directive often cannot, has none.
type sources map[string][]string

func (s sources) lines(name string) []string {
	if _, ok := s[name]; !ok {
		text, _ := os.ReadFile(name)
		s[name] = nil
		for line := range bytes.Lines(text) {
			s[name] = append(s[name], string(line))
		}
	}
	return s[name]
}

// line returns a line, counted from 1, without its ending.
func (s sources) line(name string, number int) (string, bool) {
	lines := s.lines(name)
	if number < 1 || number > len(lines) {
		return "", false
	}
	return strings.TrimRight(lines[number-1], "\r\n"), true
}

// before returns the visible text that precedes a position on its line.
func (s sources) before(pos token.Position) (string, bool) {
	line, ok := s.line(pos.Filename, pos.Line)
	if !ok || pos.Column < 1 || pos.Column-1 > len(line) {
		return "", false
	}
	return strings.TrimPrefix(line[:pos.Column-1], bom), true
}
