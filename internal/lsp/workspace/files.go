package workspace

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type digest [sha256.Size]byte

// A fingerprint tells whether a file has changed, and how much.
type fingerprint struct {
	text digest
	// header covers what the go command reads. A change outside it leaves the
	// package's files and imports as they were.
	header digest
}

// A stamp stands for the content of a file on disk. It is zero if there is none.
type stamp struct{ size, modified int64 }

func stampOf(name string) stamp {
	info, err := os.Stat(name)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// settled reports whether a further write would change the stamp. The coarsest
// file systems count time in steps of two seconds.
func (s stamp) settled() bool { return time.Since(time.Unix(0, s.modified)) > 2*time.Second }

func (s stamp) writtenSince(t time.Time) bool {
	return t.UnixNano() <= s.modified && s.modified <= time.Now().UnixNano() // a date in the future is no write
}

// A disk remembers the fingerprints of files.
type disk map[string]stampedFingerprint

type stampedFingerprint struct {
	stamp
	fingerprint
}

// files is the disk with the buffers laid over it.
type files struct {
	buffers Buffers
	disk    disk
}

func (f files) read(name string) ([]byte, error) {
	if text, ok := f.buffers[name]; ok {
		return text, nil
	}
	return os.ReadFile(name)
}

// fingerprint is zero for a file that cannot be read. Whoever needs the file's
// text reports that.
func (f files) fingerprint(name string) fingerprint {
	if text, ok := f.buffers[name]; ok {
		return fingerprintOf(name, text)
	}
	now := stampOf(name)
	if known, ok := f.disk[name]; ok && known.stamp == now {
		return known.fingerprint
	}
	settled := now.settled()
	text, err := os.ReadFile(name)
	if err != nil {
		return fingerprint{}
	}
	fp := fingerprintOf(name, text)
	if settled {
		f.disk[name] = stampedFingerprint{now, fp}
	}
	return fp
}

// goFiles returns the Go files of a directory in order, unsaved ones too.
func (f files) goFiles(dir string) []string {
	var names []string
	entries, _ := os.ReadDir(dir) // the directory of a new file need not exist
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") {
			names = append(names, filepath.Join(dir, entry.Name()))
		}
	}
	for name := range f.buffers {
		if filepath.Dir(name) == dir {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func fingerprintOf(name string, text []byte) fingerprint {
	fp := fingerprint{text: sha256.Sum256(text)}
	fp.header = fp.text
	if !strings.HasSuffix(name, ".go") {
		return fp
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly|parser.ParseComments)
	if err != nil || slices.ContainsFunc(file.Imports, isCgo) {
		return fp // the go command translates all of a cgo file
	}
	header := []byte(file.Name.Name)
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if constraint.IsGoBuild(comment.Text) || constraint.IsPlusBuild(comment.Text) {
				header = fmt.Appendln(header, comment.Pos() < file.Package, comment.Text)
			}
		}
	}
	for _, spec := range file.Imports {
		header = append(header, spec.Path.Value...)
	}
	fp.header = sha256.Sum256(header)
	return fp
}

func isCgo(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }
