// Package baseline stores the findings that a team has accepted for now.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/rule"
)

// FileName is the name of the baseline file.
const FileName = ".retrylint-baseline.json"

const formatVersion = 1

// An Entry identifies a finding by what outlasts edits around it. It leaves
// out the line, and the message, which a later release may reword.
type Entry struct {
	// File is relative to the baseline's directory, with slashes.
	File string `json:"file"`
	// Func is the declaration that holds the site.
	Func string    `json:"func"`
	Rule rule.Name `json:"rule"`
	// Site is a digest of the site's code.
	Site string `json:"site"`
}

// A Baseline is the content of a baseline file, which need not exist yet.
type Baseline struct {
	Path    string
	Entries []Entry
}

// Load reads the baseline in dir or the nearest directory above. If there is
// none, it returns an empty one whose place is in fallback.
func Load(dir, fallback string) (*Baseline, error) {
	name := project.Find(dir, FileName)
	if name == "" {
		return &Baseline{Path: filepath.Join(fallback, FileName)}, nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	entries, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Baseline{Path: name, Entries: entries}, nil
}

func parse(data []byte) ([]Entry, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var stored struct {
		Version  int             `json:"version"`
		Findings json.RawMessage `json:"findings"`
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		return nil, errors.New(`want an object with a "version" number and a "findings" list`)
	}
	if stored.Version != formatVersion {
		return nil, fmt.Errorf("this retrylint reads baselines of version %d, not %d", formatVersion, stored.Version)
	}
	var entries []Entry
	if err := json.Unmarshal(stored.Findings, &entries); err != nil {
		return nil, fmt.Errorf(`want a "findings" list: %w`, err)
	}
	for i, e := range entries {
		if !fs.ValidPath(e.File) || e.Rule == "" {
			return nil, fmt.Errorf("finding %d needs a rule and a relative file name", i+1)
		}
	}
	return entries, nil
}

// Encode returns the text of a baseline file: sorted, and one finding to a
// line, so that version control merges it well.
func Encode(entries []Entry) []byte {
	entries = slices.SortedFunc(slices.Values(entries), func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Func, b.Func), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Site, b.Site))
	})
	lines := make([]string, len(entries))
	for i, e := range entries {
		line, _ := json.Marshal(e) // strings always marshal
		lines[i] = "\n    " + string(line)
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [%s\n  ]\n}\n", formatVersion, strings.Join(lines, ","))
}

// Rel spells a file's name as entries do.
func (b *Baseline) Rel(name string) string {
	rel, _ := project.Rel(filepath.Dir(b.Path), name)
	return rel
}

// Abs returns the name of an entry's file.
func (b *Baseline) Abs(e Entry) string {
	return filepath.Join(filepath.Dir(b.Path), filepath.FromSlash(e.File))
}

// Covers reports which of one package's findings the baseline accepts. Each
// entry accepts one finding at most. A site may move within its package, and
// either its code or its function's name may change.
//
// checked says whether a file is part of this build of the package. Entries
// of other files that still exist belong to another build, and accept nothing.
func (b *Baseline) Covers(found []Entry, checked func(name string) bool) []bool {
	covered := make([]bool, len(found))
	if len(found) == 0 {
		return covered
	}
	dir := path.Dir(found[0].File)
	var spare []Entry
	for _, e := range b.Entries {
		if path.Dir(e.File) == dir && (checked(b.Abs(e)) || !project.Exists(b.Abs(e))) {
			spare = append(spare, e)
		}
	}
	for _, same := range []func(a, b Entry) bool{
		func(a, b Entry) bool { return a.Func == b.Func && a.Site == b.Site },
		func(a, b Entry) bool { return a.Site == b.Site },
		func(a, b Entry) bool { return a.Func == b.Func },
	} {
		for i, f := range found {
			j := slices.IndexFunc(spare, func(e Entry) bool { return e.Rule == f.Rule && same(e, f) })
			if j >= 0 && !covered[i] {
				covered[i], spare = true, slices.Delete(spare, j, j+1)
			}
		}
	}
	return covered
}
