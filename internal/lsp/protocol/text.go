package protocol

import (
	"sort"
	"strings"
	"unicode/utf16"
)

// A Mapper converts between the byte offsets of a text and positions.
type Mapper struct {
	text  string
	lines []int // the offset at which each starts
}

// NewMapper indexes a text, whose lines end in LF, CRLF or CR.
func NewMapper(text string) *Mapper {
	m := &Mapper{text: text, lines: []int{0}}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			m.lines = append(m.lines, i+1)
		}
	}
	return m
}

// line returns a line without its ending.
func (m *Mapper) line(n int) string {
	end := len(m.text)
	if n+1 < len(m.lines) {
		end = m.lines[n+1]
	}
	return strings.TrimRight(m.text[m.lines[n]:end], "\r\n")
}

// Offset returns the offset of a position. As the protocol demands, a position
// beyond the end of its line or of the text stands for that end.
func (m *Mapper) Offset(p Position) int {
	if p.Line >= len(m.lines) {
		return len(m.text)
	}
	n := max(p.Line, 0)
	line, units := m.line(n), 0
	for i, r := range line {
		if units += utf16.RuneLen(r); units > p.Character {
			return m.lines[n] + i
		}
	}
	return m.lines[n] + len(line)
}

// Position returns the position of an offset.
func (m *Mapper) Position(offset int) Position {
	p := Position{Line: sort.SearchInts(m.lines, offset+1) - 1}
	line := m.line(p.Line)
	for _, r := range line[:min(offset-m.lines[p.Line], len(line))] {
		p.Character += utf16.RuneLen(r)
	}
	return p
}

// Range returns the range between two offsets.
func (m *Mapper) Range(start, end int) Range { return Range{m.Position(start), m.Position(end)} }

// Apply returns the text after the change.
func (c ContentChange) Apply(text string) string {
	if c.Range == nil {
		return c.Text
	}
	m := NewMapper(text)
	start := m.Offset(c.Range.Start)
	return text[:start] + c.Text + text[max(start, m.Offset(c.Range.End)):]
}
