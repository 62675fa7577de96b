package output

import (
	"bytes"
	"fmt"
	"go/token"
	"strconv"
	"strings"
	"unicode/utf8"
)

func place(dir string, pos token.Position) string {
	pos.Filename = Short(dir, pos.Filename)
	return Printable(pos.String())
}

// Plain returns a line "file:line:col: message" for each finding and related
// note. Unless context is negative, it adds the source with that many lines
// around it.
func Plain(findings []Finding, dir string, context int) []byte {
	var out bytes.Buffer
	src := sources{}
	write := func(n Note, indent string) {
		fmt.Fprintf(&out, "%s: %s%s\n", place(dir, n.Start), indent, Printable(n.Message))
		if context < 0 {
			return
		}
		total := len(src.lines(n.Start.Filename))
		for number := max(n.Start.Line-context, 1); number <= min(n.End.Line+min(context, total), total); number++ {
			line, _ := src.line(n.Start.Filename, number)
			fmt.Fprintf(&out, "%d\t%s\n", number, Printable(line))
		}
	}
	for _, f := range findings {
		write(f.hosted().Note, "")
		for _, related := range f.Related {
			write(related, "\t")
		}
	}
	return out.Bytes()
}

// A style is the parameter of an ANSI escape sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	green  style = "32"
	yellow style = "1;33"
)

// A Terminal prints findings for a person to read.
type Terminal struct {
	Dir    string
	Colour bool
	// Context is the number of source lines to add on each side.
	Context int
}

func (t Terminal) paint(s style, text string) string {
	if !t.Colour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// Findings returns each finding with its source underlined.
func (t Terminal) Findings(findings []Finding) []byte {
	var out bytes.Buffer
	src := sources{}
	for _, f := range findings {
		label := string(f.Rule) + ":"
		fmt.Fprintf(&out, "%s %s%s\n", t.paint(bold, place(t.Dir, f.Start)+":"), t.paint(yellow, label), Printable(strings.TrimPrefix(f.Message, label)))
		t.excerpt(&out, src, f.Note)
		for _, related := range f.Related {
			fmt.Fprintf(&out, "  %s %s\n", t.paint(faint, place(t.Dir, related.Start)+":"), Printable(related.Message))
		}
		if f.Fix != nil {
			fmt.Fprintf(&out, "  %s %s\n", t.paint(green, "fix:"), Printable(f.Fix.Title))
		}
		out.WriteByte('\n')
	}
	return out.Bytes()
}

func (t Terminal) excerpt(out *bytes.Buffer, src sources, n Note) {
	lead, ok := src.before(n.Start)
	if !ok {
		return
	}
	visible := func(text string) string {
		return strings.ReplaceAll(Printable(strings.TrimPrefix(text, bom)), "\t", "    ")
	}
	total := len(src.lines(n.Start.Filename))
	context := min(max(t.Context, 0), total)
	last := min(n.Start.Line+context, total)
	width := len(strconv.Itoa(last)) + 2
	for number := max(n.Start.Line-context, 1); number <= last; number++ {
		line, _ := src.line(n.Start.Filename, number)
		fmt.Fprintf(out, "%s %s\n", t.paint(faint, fmt.Sprintf("%*d |", width, number)), visible(line))
		if number != n.Start.Line {
			continue
		}
		if upToEnd, ok := src.before(n.End); ok && n.End.Line == number {
			line = upToEnd
		}
		from, to := utf8.RuneCountInString(visible(lead)), utf8.RuneCountInString(visible(line))
		fmt.Fprintf(out, "%s %*s%s\n", t.paint(faint, fmt.Sprintf("%*s |", width, "")), from, "", t.paint(yellow, strings.Repeat("^", max(to-from, 1))))
	}
}

// Summary returns the closing count.
func (t Terminal) Summary(findings []Finding, packages int) string {
	if len(findings) == 0 {
		return fmt.Sprintf("No findings in %s.\n", Count(packages, "package"))
	}
	fixable := 0
	for _, f := range findings {
		if f.Fix != nil {
			fixable++
		}
	}
	return fmt.Sprintf("%s: %s.\n%d fixable with `retrylint -fix`. `retrylint explain RULE` says more.\n",
		t.paint(bold, Count(len(findings), "finding")), ByRule(findings), fixable)
}
