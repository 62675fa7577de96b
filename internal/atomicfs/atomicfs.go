// Package atomicfs changes several files, or none of them.
package atomicfs

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Change gives a file new content.
type Change struct {
	Name string
	// Old is the content that New was derived from, or nil for a new file.
	Old, New []byte
}

// Overwrite returns the change that gives a file this content, whatever it
// holds now.
func Overwrite(name string, content []byte) (Change, error) {
	old, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return Change{name, old, content}, err
}

// Apply makes the changes, each by renaming a complete file into place. If any
// fails, or a file no longer holds its Old content, it leaves all as they were.
func Apply(changes []Change) error { return apply(changes, os.Rename) }

func apply(changes []Change, rename func(from, to string) error) (err error) {
	var tx transaction
	defer func() { err = errors.Join(err, tx.end(err != nil)) }()

	var steps []step
	for _, c := range changes {
		s, err := tx.prepare(c)
		if err != nil {
			return err
		}
		steps = append(steps, s)
	}
	for _, s := range steps {
		if err := rename(s.next, s.target); err != nil {
			return err
		}
		tx.done = append(tx.done, s)
	}
	return nil
}

// A step is a change whose content, new and old, lies ready beside its target,
// so that neither making nor undoing it needs space on the disk.
type step struct{ target, next, previous string }

type transaction struct {
	temporary []string
	made      []string // directories, outermost first
	done      []step
}

func (tx *transaction) prepare(c Change) (s step, err error) {
	if c.Old == nil {
		if _, err := os.Lstat(c.Name); err == nil {
			return s, fmt.Errorf("%s appeared while retrylint was running", c.Name)
		}
		if err := tx.mkdirAll(filepath.Dir(c.Name)); err != nil {
			return s, err
		}
		s.target = c.Name
		s.next, err = tx.stage(s.target, c.New, nil)
		return s, err
	}

	// A rename would replace a link with a file, and overrule a read-only mode.
	if s.target, err = filepath.EvalSymlinks(c.Name); err != nil {
		return s, err
	}
	file, err := os.OpenFile(s.target, os.O_RDWR, 0)
	if err != nil {
		return s, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return s, err
	}
	var current bytes.Buffer
	if _, err := current.ReadFrom(file); err != nil {
		return s, err
	}
	if !bytes.Equal(current.Bytes(), c.Old) {
		return s, fmt.Errorf("%s changed while retrylint was running", c.Name)
	}
	if s.previous, err = tx.stage(s.target, c.Old, info); err != nil {
		return s, err
	}
	s.next, err = tx.stage(s.target, c.New, info)
	return s, err
}

// stage writes a hidden file beside target, with the mode of like, if any.
func (tx *transaction) stage(target string, content []byte, like fs.FileInfo) (string, error) {
	name := filepath.Join(filepath.Dir(target), ".retrylint-"+rand.Text())
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", target, err)
	}
	tx.temporary = append(tx.temporary, name)
	if like != nil {
		err = file.Chmod(like.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(content)
	}
	return name, errors.Join(err, file.Sync(), file.Close())
}

func (tx *transaction) mkdirAll(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := tx.mkdirAll(filepath.Dir(dir)); err != nil {
		return err
	}
	tx.made = append(tx.made, dir)
	return os.Mkdir(dir, 0o777)
}

func (tx *transaction) end(undo bool) (err error) {
	if undo {
		for _, s := range tx.done {
			if s.previous == "" {
				err = errors.Join(err, os.Remove(s.target))
			} else {
				err = errors.Join(err, os.Rename(s.previous, s.target))
			}
		}
		if err != nil {
			return err // keep the staged files: one may be all that is left of an original
		}
	}
	for _, name := range tx.temporary {
		_ = os.Remove(name) // those that were renamed are gone
	}
	if undo {
		for _, dir := range slices.Backward(tx.made) {
			_ = os.Remove(dir) // the last may never have been made
		}
	}
	return nil
}
