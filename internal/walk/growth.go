package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// A growth is what the comparisons of a round show about its growing delays.
type growth struct {
	// limited variables meet a ceiling, and raised ones meet it only after a
	// power of them has become an integer. Guarded ones have their sign tested.
	limited, raised, guarded varSet
	// bounds holds the least limit that each count is compared with.
	bounds map[*variable]float64
}

// limited notes that values are compared, or cut down to the least.
func (w *walker) limited(s *state, values ...*value) {
	if s.phase == before {
		return
	}
	for i, v := range values {
		w.watch.growth.compare(v, values[(i+1)%len(values)])
	}
}

func (g *growth) compare(v, limit *value) {
	switch {
	case v.vars == 0, v.vars&limit.vars != 0 && limit.origins.Has(fromGrowth), limit.origins.Has(FromData | FromFailure):
	case v.typ == ir.Int && !v.origins.Has(fromGrowth|fromMultiple):
		if v.counter != nil && (limit.kind != number || limit.num > 1) {
			g.bound(v.counter, max(limit.num, 1))
		}
	case limit.kind == number && limit.num <= 1:
		g.guarded |= v.vars
	case v.origins.Has(fromPower) && v.typ != ir.Float:
		g.limited, g.raised = g.limited|v.vars, g.raised|v.vars
	default:
		g.limited, g.guarded = g.limited|v.vars, g.guarded|v.vars
	}
}

func (g *growth) bound(count *variable, limit float64) {
	if g.bounds == nil {
		g.bounds = map[*variable]float64{}
	}
	if old, ok := g.bounds[count]; !ok || limit < old {
		g.bounds[count] = limit
	}
}

// describe says how a wait that depends on some of the variables grows, and what
// limits it.
func (g *growth) describe(wait *Wait, variables []*variable, vars varSet) {
	wait.Compounds = wait.Origins.Has(fromPower) || slices.ContainsFunc(variables, func(v *variable) bool {
		return vars&v.vars&v.bit != 0 && v.step == 0 && v.origins.Has(fromMultiple)
	})
	wait.Ceiling = vars&g.limited != 0 || wait.Origins.Has(fromCeiling)
	wait.Overflows = vars&g.raised != 0 && vars&g.guarded == 0
	for count, limit := range g.bounds {
		if vars&count.bit != 0 && (wait.CountBound == 0 || int(limit) < wait.CountBound) {
			wait.CountBound = int(limit)
		}
	}
}
