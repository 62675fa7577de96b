package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/atomicfs"
	"github.com/retrylint/retrylint/internal/driver"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/output"
)

// maxRounds bounds the rounds of fixing. One is enough unless fixes overlap.
const maxRounds = 4

// A patch is the changes that fixes make, before any is written.
type patch struct {
	changes map[string]atomicfs.Change
	fixed   map[string]bool         // the files that fixes edit
	copies  map[string]helper.State // the helpers to write, by import path, as they were
}

// fix fixes what it can of an outcome, and reports the rest.
func (s *session) fix(ctx context.Context, before *outcome, flags *checkFlags) (int, error) {
	p, after, err := s.plan(ctx, before)
	if err != nil {
		return 0, fmt.Errorf("no file was changed: %w", err)
	}
	changes := make([]atomicfs.Change, 0, len(p.changes))
	for _, name := range slices.Sorted(maps.Keys(p.changes)) {
		changes = append(changes, p.changes[name])
	}

	if flags.diff {
		for _, c := range changes {
			if err := s.print(unified(output.Short(s.Dir, c.Name), c)); err != nil {
				return 0, err
			}
		}
		s.noteProblems(after.problems)
		s.summarise("Would fix", p, before, after)
		if len(after.problems) > 0 {
			return exitFailure, nil
		}
		return exitClean, nil
	}

	// Writing takes a moment, and must not be left half done.
	_, restoreSignals := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM)
	err = atomicfs.Apply(changes)
	restoreSignals()
	if err != nil {
		return 0, fmt.Errorf("no file was changed: %w", err)
	}
	for i := range after.findings {
		after.findings[i].NeedsInit = after.findings[i].NeedsInit && len(p.copies) == 0
	}
	status, err := s.show(after, flags)
	for _, path := range slices.Sorted(maps.Keys(p.copies)) {
		s.notef("%s", wroteHelper(path, p.copies[path]))
	}
	s.summarise("Fixed", p, before, after)
	return status, err
}

// plan applies fixes in memory until none is left, checking the result of each
// round. It returns the changes, and what the rules find once they are made.
func (s *session) plan(ctx context.Context, before *outcome) (*patch, *outcome, error) {
	p := &patch{map[string]atomicfs.Change{}, map[string]bool{}, map[string]helper.State{}}
	current := before
	for round := 0; round < maxRounds && len(current.fixable) > 0; round++ {
		if err := p.add(current); err != nil {
			return nil, nil, err
		}
		s.request.Overlay = map[string][]byte{}
		for name, c := range p.changes {
			s.request.Overlay[name] = c.New
		}
		next, err := s.lint(ctx)
		if err != nil {
			return nil, nil, err
		}
		if err := newProblems(before.problems, next.problems); err != nil {
			return nil, nil, err
		}
		current = next
	}
	return p, current, s.checkTests(ctx, p)
}

// add applies an outcome's fixes, but for those that overlap an earlier one.
func (p *patch) add(o *outcome) error {
	sets := map[string]*edit.Set{}
	for _, f := range o.findings {
		if f.Fix == nil {
			continue
		}
		if sets[f.Fix.File] == nil {
			sets[f.Fix.File] = &edit.Set{}
		}
		if sets[f.Fix.File].Add(f.Fix.Edits) && f.NeedsInit {
			if err := p.addHelper(o.fixable[f.Fix.File].helper); err != nil {
				return err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		file := o.fixable[name]
		text, err := sets[name].Apply(file.text, file.imports)
		if err != nil {
			return fmt.Errorf("the fixes would break %s; please report this: %w", name, err)
		}
		c, changed := p.changes[name]
		if !changed {
			c = atomicfs.Change{Name: name, Old: file.text}
		}
		c.New = text
		p.changes[name], p.fixed[name] = c, true
	}
	return nil
}

func (p *patch) addHelper(h *helper.Helper) error {
	if _, added := p.copies[h.Path]; added {
		return nil
	}
	changes, err := h.Changes()
	for _, c := range changes {
		p.changes[c.Name] = c
	}
	p.copies[h.Path] = h.State
	return err
}

// checkTests type-checks the tests beside the fixed files, which the rules may
// not have loaded: a test can declare a name that a fix has just imported.
func (s *session) checkTests(ctx context.Context, p *patch) error {
	dirs := map[string]bool{}
	for name := range p.fixed {
		dirs[filepath.Dir(name)] = true
	}
	if s.request.Tests || len(dirs) == 0 || strings.HasSuffix(s.request.Patterns[0], ".go") {
		return nil
	}
	problems := func(overlay map[string][]byte) ([]output.Problem, error) {
		request := s.request
		request.Patterns, request.Tests, request.Overlay = slices.Sorted(maps.Keys(dirs)), true, overlay
		program, err := driver.Load(ctx, request)
		if err != nil {
			return nil, err
		}
		faults, err := program.Analyze(ctx, driver.Job{})
		return s.describe(faults), err
	}
	after, err := problems(s.request.Overlay)
	if err != nil || len(after) == 0 {
		return err
	}
	before, err := problems(nil)
	if err != nil {
		return err
	}
	return newProblems(before, after)
}

// newProblems fails if a package that had no problem now has one.
func newProblems(before, after []output.Problem) error {
	var messages []string
	for _, p := range after {
		if !slices.ContainsFunc(before, func(old output.Problem) bool { return old.Package == p.Package }) {
			messages = append(messages, p.Message)
		}
	}
	if messages == nil {
		return nil
	}
	return errors.New("the fixed code would have these errors; please report this, and meanwhile ignore or exclude the finding\n" + strings.Join(messages, "\n"))
}

// summarise says what was fixed and what is left.
func (s *session) summarise(verb string, p *patch, before, after *outcome) {
	// One fix may cure several findings, or move one to a new function, so count
	// those that are gone from each file.
	type kind struct{ file, rule string }
	kindOf := func(f output.Finding) kind { return kind{f.Start.Filename, string(f.Rule)} }
	left := map[kind]int{}
	for _, f := range after.findings {
		left[kindOf(f)]++
	}
	gone := slices.DeleteFunc(slices.Clone(before.findings), func(f output.Finding) bool {
		left[kindOf(f)]--
		return left[kindOf(f)] >= 0
	})
	if len(p.fixed) == 0 {
		s.notef("Nothing to fix automatically.")
	} else {
		s.notef("%s %s in %s: %s.", verb, output.Count(len(gone), "finding"), output.Count(len(p.fixed), "file"), output.ByRule(gone))
	}
	if len(after.findings) > 0 {
		s.notef("%s left to fix by hand: %s.", output.Count(len(after.findings), "finding"), output.ByRule(after.findings))
	}
}

// unified returns a change as a diff that `git apply` and `patch -p1` accept.
func unified(name string, c atomicfs.Change) string {
	label := func(side string) string {
		if strings.Contains(name, " ") {
			return side + name + "\t" // tells patch where the name ends
		}
		return side + name
	}
	from := label("a/")
	if c.Old == nil {
		from = "/dev/null"
	}
	return udiff.Unified(from, label("b/"), string(c.Old), string(c.New))
}
