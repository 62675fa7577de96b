// Package fix plans the suggested fixes of a package's retry sites.
//
// One overlap makes go vet write nothing in a package, so all fixes are planned
// together: any two edits are disjoint or identical, no two fixes declare the
// same name, and each fix compiles with any choice of the others.
//
// Package site says what is wrong. A fixer finds the syntax to change, shows
// that the change is sound, and writes it to a draft. In doubt it declines.
package fix

import (
	"go/ast"
	"go/token"
	"maps"
	"reflect"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// A fixer writes a fix to a draft and returns its title. It returns "" if the
// site lacks the fault, or if it cannot mend it.
type fixer func(*draft) string

// fixers is tried in order. The first fix that a site gets for a rule stands,
// and a fix that would overlap an earlier one is left for the next run.
var fixers = []struct {
	rule rule.Name
	fix  fixer
}{
	{rule.TxRetry, retryWholeTx},
	{rule.TxRetry, rollBackFirst},
	{rule.NoJitter, addJitter},
	{rule.NoJitter, addLibraryJitter},
	{rule.NoJitter, jitterDskit},
	{rule.NoDelay, addDelay},
	{rule.NoDelay, addLibraryDelay},
	{rule.Unbounded, addCap},
	{rule.Unbounded, countEveryRound},
	{rule.Unbounded, hoistTimeout},
	{rule.Unbounded, addLibraryCap},
	{rule.Retry4xx, stopOnStatus},
	{rule.Retry4xx, stopOnError},
	{rule.Retry4xx, markInCallback},
	{rule.Retry4xx, stopInLibrary},
	{rule.NonIdempotent, addKey},
	{rule.NonIdempotent, hoistKey},
	{rule.NonIdempotent, addLibraryKey},
	{rule.BodyReuse, rewindRequest},
	{rule.BodyReuse, rebuildReader},
	{rule.CtxOnly, capStoppable},
	{rule.LastError, unshadowError},
	{rule.LastError, keepLastError},
	{rule.RespLeak, closeFailedResponse},
	{rule.RetryAfter, heedRetryAfter},
	{rule.CtxSleep, interruptWait},
	{rule.NoCap, addCeiling},
}

// A Fix is a suggested fix and the helper's symbols that it refers to.
type Fix struct {
	Suggested *analysis.SuggestedFix
	Uses      []string
}

// A Plan holds the fixes of one package. They are made when first asked for.
type Plan struct{ fixes func() map[finding]Fix }

type finding struct {
	site *site.Site
	rule rule.Name
}

// For returns the fix of a site's finding, or the zero Fix if it has none.
func (p *Plan) For(s *site.Site, name rule.Name) Fix { return p.fixes()[finding{s, name}] }

// Analyzer yields the *Plan of the package under analysis.
var Analyzer = &analysis.Analyzer{
	Name:       "retryfixes",
	Doc:        "plan the fixes of retrylint's rules",
	Requires:   []*analysis.Analyzer{site.Analyzer, config.Analyzer, helper.Analyzer},
	ResultType: reflect.TypeFor[*Plan](),
	Run: func(pass *analysis.Pass) (any, error) {
		sites := pass.ResultOf[site.Analyzer].(site.Sites)
		p := &planner{
			pass:   pass,
			config: pass.ResultOf[config.Analyzer].(*config.Config),
			helper: pass.ResultOf[helper.Analyzer].(*helper.Helper),
			files:  map[*ast.File]*source{},
		}
		return &Plan{sync.OnceValue(func() map[finding]Fix { return p.plan(sites()) })}, nil
	},
}

type planner struct {
	pass   *analysis.Pass
	config *config.Config
	helper *helper.Helper
	files  map[*ast.File]*source
	// unseen holds the package-level names of the files that this build leaves out.
	unseen map[string]bool
}

func (p *planner) plan(sites []*site.Site) map[finding]Fix {
	fixes := map[finding]Fix{}
	replaced := map[*site.Site]bool{}
	for _, f := range fixers {
		if !p.config.Enabled(f.rule) || p.config.TimingFixesOnly && !f.rule.TimingFix() {
			continue
		}
		for _, s := range sites {
			if _, done := fixes[finding{s, f.rule}]; done || replaced[s] {
				continue
			}
			if d, fix := p.try(s, f.fix); fix.Suggested != nil {
				fixes[finding{s, f.rule}], replaced[s] = fix, d.replacesSite
			}
		}
	}
	return fixes
}

func (p *planner) try(s *site.Site, fix fixer) (*draft, Fix) {
	defer crash.In(s.Func.Symbol.String(), s.Pos)
	src := p.source(s.File)
	if src == nil {
		return nil, Fix{}
	}
	d := &draft{source: src, site: s, claims: map[token.Pos]string{}}
	title := fix(d)
	if title == "" || d.spoiled {
		return nil, Fix{}
	}
	suggested := &analysis.SuggestedFix{Message: title, TextEdits: d.edits}
	for pos, text := range d.claims {
		if other, taken := src.claimed[pos]; taken && other != text {
			return nil, Fix{}
		}
	}
	if !src.planned.Add(edit.FromFix(p.pass.Fset, suggested)) {
		return nil, Fix{}
	}
	maps.Copy(src.claimed, d.claims)
	for _, name := range d.declared {
		src.reserved[name] = s
	}
	return d, Fix{suggested, d.uses}
}
