// Package report is the one gate that every finding passes.
package report

import (
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/ignore"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/rule"
)

// A Span is a range of source text.
type Span struct{ Pos, End token.Pos }

// A Finding is one fault of one retry site.
type Finding struct {
	// At is the short range to underline, within Site.
	At Span
	// Site is the whole loop, function or call that the finding is about.
	Site Span
	// Message gives the evidence and the consequence, without the rule's name.
	Message string
	Related []analysis.RelatedInformation
	// Fix is nil when no sound fix is known.
	Fix *analysis.SuggestedFix
	// Uses lists the helper's symbols that Fix refers to.
	Uses []string
}

// A Gate decides which of a package's findings are shown.
type Gate struct {
	fset     *token.FileSet
	config   *config.Config
	helper   *helper.Helper
	baseline *baseline.Baseline
	files    map[*token.File]checkedFile
	ignores  []*ignore.Directive

	mu     sync.Mutex // hosts may run the rules in parallel
	result Result
}

type checkedFile struct {
	project.Source
	syntax *ast.File
}

// Analyzer yields the *Gate of the package under analysis.
var Analyzer = &analysis.Analyzer{
	Name:     "retryreport",
	Doc:      "decide which of retrylint's findings are shown",
	Requires: []*analysis.Analyzer{config.Analyzer, helper.Analyzer},
	Run: func(pass *analysis.Pass) (any, error) {
		cfg := pass.ResultOf[config.Analyzer].(*config.Config)
		base, err := LoadBaseline(cfg)
		if err != nil {
			return nil, err
		}
		return NewGate(pass, cfg, pass.ResultOf[helper.Analyzer].(*helper.Helper), base), nil
	},
	ResultType: reflect.TypeFor[*Gate](),
}

// LoadBaseline returns the baseline that goes with a configuration.
func LoadBaseline(cfg *config.Config) (*baseline.Baseline, error) {
	if cfg.Home.Dir == "" {
		return &baseline.Baseline{}, nil
	}
	// A new baseline goes beside the configuration, if it would be found there.
	dir := cfg.Home.Dir
	if cfg.File == project.Find(dir, config.FileName) {
		dir = cfg.Dir()
	}
	return baseline.Load(cfg.Home.Dir, dir)
}

// NewGate returns the gate of the package under analysis.
func NewGate(pass *analysis.Pass, cfg *config.Config, h *helper.Helper, base *baseline.Baseline) *Gate {
	g := &Gate{fset: pass.Fset, config: cfg, helper: h, baseline: base, files: map[*token.File]checkedFile{}}
	g.result = Result{Config: cfg, Helper: h, Baseline: base}
	for _, file := range pass.Files {
		if src := project.SourceOf(pass.Fset, file); cfg.Checks(src) {
			g.files[pass.Fset.File(file.FileStart)] = checkedFile{src, file}
			g.ignores = append(g.ignores, ignore.Scan(pass.Fset, file)...)
			g.result.Files = append(g.result.Files, src.Name)
		}
	}
	for _, d := range g.ignores {
		if d.Err != nil {
			g.result.Findings = append(g.result.Findings, badIgnore(d, d.Err.Error()))
		}
	}
	return g
}

// Wants reports whether any finding of the rule could be shown.
func (g *Gate) Wants(name rule.Name) bool { return len(g.files) > 0 && g.config.Enabled(name) }

// Run reports what find returns as the findings of the pass's rule. The pass
// must require Analyzer.
func Run(pass *analysis.Pass, find func() []Finding) {
	g, name := pass.ResultOf[Analyzer].(*Gate), rule.Name(pass.Analyzer.Name)
	if !g.Wants(name) {
		return
	}
	var found []Finding
	err := crash.Catch(func() error { found = find(); return nil })

	g.mu.Lock()
	defer g.mu.Unlock()
	if err != nil {
		// As an analyzer's error, this would cost some hosts all other findings.
		failure := NewFailure(pass, err)
		g.result.Failures = append(g.result.Failures, failure)
		pass.Report(failure.Diagnostic())
		return
	}
	for _, shown := range g.admit(name, found) {
		pass.Report(shown.Diagnostic())
	}
}

// admit records a rule's findings, and returns those to show.
func (g *Gate) admit(name rule.Name, found []Finding) []Shown {
	found = slices.DeleteFunc(slices.Clone(found), func(f Finding) bool {
		_, checked := g.files[g.fset.File(f.At.Pos)]
		return !checked
	})
	slices.SortStableFunc(found, func(a, b Finding) int { return int(a.At.Pos - b.At.Pos) })

	var candidates []Shown
	var entries []baseline.Entry
	for _, f := range g.unignored(name, found) {
		s := g.describe(name, f)
		candidates, entries = append(candidates, s), append(entries, s.Entry)
	}
	var shown []Shown
	for i, covered := range g.baseline.Covers(entries, func(file string) bool { return slices.Contains(g.result.Files, file) }) {
		if covered {
			g.result.Accepted = append(g.result.Accepted, entries[i])
		} else {
			shown = append(shown, candidates[i])
		}
	}
	g.result.Findings = append(g.result.Findings, shown...)
	return shown
}

// unignored returns the findings that no comment silences, and records the
// rule's comments that silence none.
func (g *Gate) unignored(name rule.Name, found []Finding) []Finding {
	targets := make([]ignore.Target, len(found))
	for i, f := range found {
		targets[i] = ignore.Target{At: f.At.Pos, SitePos: f.Site.Pos, SiteEnd: f.Site.End}
	}
	silenced := map[int]bool{}
	for _, d := range g.ignores {
		if !slices.Contains(d.Rules, name) {
			continue
		}
		matches := d.Match(targets)
		if len(matches) == 0 {
			g.result.Findings = append(g.result.Findings, badIgnore(d, "there is no "+string(name)+" finding here to ignore"))
		}
		for _, i := range matches {
			silenced[i] = true
		}
	}
	var kept []Finding
	for i, f := range found {
		if !silenced[i] {
			kept = append(kept, f)
		}
	}
	return kept
}

func (g *Gate) describe(name rule.Name, f Finding) Shown {
	file := g.files[g.fset.File(f.At.Pos)]
	s := Shown{Rule: name, At: f.At, Site: f.Site, Message: string(name) + ": " + f.Message, Related: f.Related}
	s.Entry = baseline.Entry{File: g.baseline.Rel(file.Name), Rule: name}
	s.Entry.Func, s.Entry.Site = baseline.Identify(file.syntax, f.Site.Pos, f.Site.End)

	if f.Fix == nil || file.Cgo || file.Generated || g.config.TimingFixesOnly && !name.TimingFix() {
		return s
	}
	switch {
	case !g.needsHelper(f) || g.helper.Has(f.Uses...):
		s.Fix = f.Fix
	case g.helper.WouldHave(f.Uses...):
		s.Fix, s.NeedsInit = f.Fix, true
	default:
		s.Message += " (no fix: " + g.helper.Obstacle() + ")"
	}
	return s
}

func (g *Gate) needsHelper(f Finding) bool {
	return len(f.Uses) > 0 || g.helper.Path != "" && slices.ContainsFunc(f.Fix.TextEdits, func(e analysis.TextEdit) bool {
		return strings.Contains(string(e.NewText), strconv.Quote(g.helper.Path))
	})
}

func badIgnore(d *ignore.Directive, message string) Shown {
	at := Span{d.Comment.Pos(), d.Comment.End()}
	return Shown{Rule: rule.BadIgnore, At: at, Site: at, Message: string(rule.BadIgnore) + ": " + message}
}
