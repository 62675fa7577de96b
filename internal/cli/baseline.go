package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/retrylint/retrylint/internal/atomicfs"
	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/rule"
)

// baseline records the current findings or, with -prune, only forgets those
// that are gone.
func (app *App) baseline(ctx context.Context, args []string) (int, error) {
	var flags loading
	set := newFlagSet()
	flags.define(set)
	prune := set.Bool("prune", false, "remove the entries that are fixed, and add none")
	patterns, err := parse(set, args)
	if err != nil {
		return 0, err
	}
	if flags.noBaseline {
		return 0, usagef("-baseline=false does not apply to the baseline command")
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	s, err := app.newSession(&flags, patterns)
	if err != nil {
		return 0, err
	}
	var found *outcome
	if err := flags.record(func() (err error) { found, err = s.lint(ctx); return err }); err != nil {
		return 0, err
	}
	if len(found.problems) > 0 {
		app.noteProblems(found.problems)
		return 0, errors.New("the baseline was not changed, since it would miss those packages")
	}

	var changes []atomicfs.Change
	said := ""
	for _, r := range revise(found) {
		name := output.Short(app.Dir, r.old.Path)
		if *prune && !project.Exists(r.old.Path) {
			return 0, fmt.Errorf("there is no %s to prune; `retrylint baseline` makes one", name)
		}
		entries := slices.Concat(r.unseen, r.accepted)
		removed := len(r.old.Entries) - len(entries)
		if *prune {
			r.fresh = nil
		}
		entries = append(entries, r.fresh...)
		c, err := atomicfs.Overwrite(r.old.Path, baseline.Encode(entries))
		if err != nil {
			return 0, err
		}
		changes = append(changes, c)
		said += fmt.Sprintf("%s accepts %s: %d added, %d removed.\n", name, output.Count(len(entries), "finding"), len(r.fresh), removed)
	}
	if len(changes) == 0 {
		return 0, errors.New("none of those packages is in one of your modules")
	}
	if err := atomicfs.Apply(changes); err != nil {
		return 0, err
	}
	return exitClean, app.print(said)
}

// A revision compares a baseline with what a run found.
type revision struct {
	old *baseline.Baseline
	// unseen holds the entries that the run could not have confirmed: those of
	// other packages, platforms and rules.
	unseen   []baseline.Entry
	accepted []baseline.Entry
	fresh    []baseline.Entry
}

// revise returns a revision of each baseline that the run consulted.
func revise(o *outcome) []*revision {
	revisions := map[string]*revision{}
	files, dirs := map[string]*config.Config{}, map[string]*config.Config{}
	for _, result := range o.results {
		if result.Baseline == nil || !result.Config.Home.IsModule {
			continue
		}
		r := revisions[result.Baseline.Path]
		if r == nil {
			r = &revision{old: result.Baseline}
			revisions[r.old.Path] = r
		}
		r.accepted = append(r.accepted, result.Accepted...)
		for _, shown := range result.Findings {
			if shown.Rule != rule.BadIgnore {
				r.fresh = append(r.fresh, shown.Entry)
			}
		}
		for _, name := range result.Files {
			files[name], dirs[filepath.Dir(name)] = result.Config, result.Config
		}
	}

	var sorted []*revision
	for _, path := range slices.Sorted(maps.Keys(revisions)) {
		r := revisions[path]
		for _, e := range r.old.Entries {
			name := r.old.Abs(e)
			cfg := files[name]
			if !project.Exists(name) {
				if !hasGoFiles(filepath.Dir(name)) {
					continue
				}
				cfg = dirs[filepath.Dir(name)] // the site may have moved within the package
			}
			if cfg == nil || !e.Rule.Known() || !cfg.Enabled(e.Rule) {
				r.unseen = append(r.unseen, e)
			}
		}
		sorted = append(sorted, r)
	}
	return sorted
}

func hasGoFiles(dir string) bool {
	entries, _ := os.ReadDir(dir) // a deleted directory has none
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" })
}

// baselineNote says, for the closing count, what the baseline hid.
func baselineNote(o *outcome) string {
	accepted, gone := 0, 0
	for _, r := range revise(o) {
		accepted += len(r.accepted)
		gone += len(r.old.Entries) - len(r.unseen) - len(r.accepted)
	}
	note := ""
	if accepted > 0 {
		note = fmt.Sprintf("The baseline accepts %s; -baseline=false shows them.\n", output.Count(accepted, "more finding"))
	}
	if gone > 0 {
		note += fmt.Sprintf("The baseline lists %s; run `retrylint baseline -prune`.\n", output.Count(gone, "fixed finding"))
	}
	return note
}
