package protocol

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMapperCountsUTF16UnitsAndEveryLineEnding(t *testing.T) {
	const text = "é😀a\r\n世b\rc\n\nd"
	m := NewMapper(text)
	for letter, want := range map[string]Position{"a": {0, 3}, "b": {1, 1}, "c": {2, 0}, "d": {4, 0}} {
		offset := strings.Index(text, letter)
		assert.Equal(t, want, m.Position(offset), letter)
		assert.Equal(t, offset, m.Offset(want), letter)
	}
	assert.Equal(t, Position{4, 1}, m.Position(len(text)))
	assert.Equal(t, Position{0, 4}, m.Position(strings.Index(text, "\n")), "inside CRLF")
}

func TestMapperClampsPositions(t *testing.T) {
	m := NewMapper("😀\r\nb")
	assert.Equal(t, 4, m.Offset(Position{0, 99}), "past the end of a line")
	assert.Equal(t, 7, m.Offset(Position{9, 0}), "past the end of the text")
	assert.Equal(t, 0, m.Offset(Position{0, 1}), "inside a surrogate pair")
	assert.Equal(t, 0, m.Offset(Position{-1, -1}))
}

func TestContentChange(t *testing.T) {
	assert.Equal(t, "new", ContentChange{Text: "new"}.Apply("old"))
	assert.Equal(t, "😀-b", ContentChange{&Range{Position{0, 2}, Position{1, 1}}, "-"}.Apply("😀x\r\nab"))
	assert.Equal(t, "ab-c", ContentChange{&Range{Position{0, 2}, Position{0, 1}}, "-"}.Apply("abc"), "a backward range")
}
