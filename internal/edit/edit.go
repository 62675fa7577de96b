// Package edit merges fixes and applies them to a Go file.
package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"slices"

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
	merged := slices.Clone(s.edits)
	for _, e := range edits {
		if !slices.Contains(s.edits, e) {
			merged = append(merged, e)
		}
	}
	slices.SortStableFunc(merged, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for i := 1; i < len(merged); i++ {
		if merged[i-1].End > merged[i].Start {
			return false
		}
	}
	s.edits = merged
	return true
}

const bom = "\ufeff"

// Apply returns src with the edits made, without the imports that they orphan
// or repeat, and formatted. Line endings and a byte order mark are kept.
func (s *Set) Apply(src []byte, names Names) ([]byte, error) {
	var edited []byte
	last := 0
	for _, e := range s.edits {
		if e.Start < 0 || e.End < e.Start || e.End > len(src) {
			return nil, fmt.Errorf("an edit of bytes %d to %d lies outside the file", e.Start, e.End)
		}
		edited = append(append(edited, src[last:e.Start]...), e.New...)
		last = e.End
	}
	out, err := tidy(append(edited, src[last:]...), names)
	if err != nil {
		return nil, err
	}
	if 2*bytes.Count(src, []byte("\r\n")) > bytes.Count(src, []byte("\n")) {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(src, []byte(bom)) {
		out = append([]byte(bom), out...)
	}
	return out, nil
}
