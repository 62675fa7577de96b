package check

import (
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/walk"
)

// A Verdict is what a rule has to say about a site.
type Verdict struct {
	// Message gives the evidence and the consequence.
	Message string
	// Advice says what to do. It is shown when there is no fix.
	Advice string

	related []analysis.RelatedInformation
}

// Cite points at a piece of evidence, if it has a position in the package.
func (v *Verdict) Cite(pos token.Pos, what string) *Verdict {
	cited := slices.ContainsFunc(v.related, func(r analysis.RelatedInformation) bool { return r.Pos == pos })
	if pos.IsValid() && !cited {
		v.related = append(v.related, analysis.RelatedInformation{Pos: pos, Message: what})
	}
	return v
}

// CiteOperation points at the call that fails on a path.
func (v *Verdict) CiteOperation(p *walk.Path) *Verdict {
	return v.Cite(p.Operation.Trail.End(), "the call that fails")
}

// Failure words the failure that a path follows: "a 503 from fetch".
func Failure(p *walk.Path) string {
	from := " from " + p.Operation.Name
	switch {
	case p.Statuses != 0:
		return "a " + strconv.Itoa(p.Statuses.Example()) + from
	case p.Named.Name != "":
		return p.Named.Name + from
	}
	return "an error" + from
}
