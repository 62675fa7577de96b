// Package edit merges fixes and applies them to a Go file.
package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"go/token"
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/go/analysis"
)

// An Edit replaces the bytes of a file from Start up to End.
type Edit struct {
	Start, End int
	New        string
}

// FromFix returns the edits of a fix, which must all lie in one file.
func FromFix(fset *token.FileSet, fix *analysis.SuggestedFix) []Edit {
	edits := make([]Edit, len(fix.TextEdits))
	for i, e := range fix.TextEdits {
		file := fset.File(e.Pos)
		edits[i] = Edit{file.Offset(e.Pos), file.Offset(cmp.Or(e.End, e.Pos)), string(e.NewText)}
	}
	return edits
}

// A Set holds edits to one file that do not overlap. The zero Set is empty.
type Set struct{ edits []Edit }

// Add adds the edits of one fix and returns true or, if any overlaps an edit
// in the set, adds none. An edit that the set already holds is not repeated.
// Insertions at one point keep the order in which they were added.
func (s *Set) Add(edits []Edit) bool {
	var added []Edit
	for _, e := range slices.SortedStableFunc(slices.Values(edits), compare) {
		from, _ := slices.BinarySearchFunc(s.edits, e, compare)
		to := s.after(e)
		switch {
		case slices.Contains(s.edits[from:to], e):
			continue
		case to > 0 && s.edits[to-1].End > e.Start, to < len(s.edits) && e.End > s.edits[to].Start,
			len(added) > 0 && added[len(added)-1].End > e.Start:
			return false
		}
		added = append(added, e)
	}
	for _, e := range added {
		s.edits = slices.Insert(s.edits, s.after(e), e)
	}
	return true
}

func compare(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }

// after returns the index of the first edit that comes after e.
func (s *Set) after(e Edit) int {
	return sort.Search(len(s.edits), func(i int) bool { return compare(s.edits[i], e) > 0 })
}

const bom = "\ufeff"

// Apply returns src with the edits made, without the imports that they orphan
// or repeat, and formatted where it has changed. Line endings and a byte order
// mark are kept.
func (s *Set) Apply(src []byte, names Names) ([]byte, error) {
	for _, e := range s.edits {
		if e.Start < 0 || e.End < e.Start || e.End > len(src) {
			return nil, fmt.Errorf("an edit of bytes %d to %d lies outside the file", e.Start, e.End)
		}
	}
	out, err := tidy(s.splice(src), names)
	if err != nil {
		return nil, err
	}
	out = keepLayout(bytes.ReplaceAll(bytes.TrimPrefix(src, []byte(bom)), []byte("\r\n"), []byte("\n")), out)
	if 2*bytes.Count(src, []byte("\r\n")) > bytes.Count(src, []byte("\n")) {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(src, []byte(bom)) {
		out = append([]byte(bom), out...)
	}
	return out, nil
}

func (s *Set) splice(src []byte) (edited []byte) {
	last := 0
	for _, e := range s.edits {
		edited = append(append(edited, src[last:e.Start]...), e.New...)
		last = e.End
	}
	return append(edited, src[last:]...)
}

// keepLayout undoes the formatting of the lines that no fix has changed, which
// would only clutter the review of a file that gofmt had not seen.
func keepLayout(original, fixed []byte) []byte {
	formatted, err := format.Source(original)
	if err != nil || bytes.Equal(formatted, original) {
		return fixed
	}
	var merged Set
	for _, version := range [][]byte{fixed, original} {
		for _, e := range udiff.Lines(string(formatted), string(version)) {
			merged.Add([]Edit{Edit(e)})
		}
	}
	// Half of a change, such as the move of an import, would alter the meaning.
	out := merged.splice(formatted)
	if again, err := format.Source(out); err != nil || !bytes.Equal(again, fixed) {
		return fixed
	}
	return out
}
