package walk

import "github.com/retrylint/retrylint/internal/ir"

// A growth is what the comparisons of a round show about its growing delays.
type growth struct {
	// limited variables meet a ceiling, and raised ones meet it only after a
	// power of them has become an integer. Guarded ones have their sign tested.
	limited, raised, guarded varSet
	// bounds holds the least limit that each count is compared with.
	bounds map[*variable]float64
}

// limited notes that one value is compared with, or cut down to, another.
func (w *walker) limited(s *state, values ...*value) {
	if s.phase == before || len(values) != 2 {
		return
	}
	w.watch.growth.compare(values[0], values[1])
	w.watch.growth.compare(values[1], values[0])
}

func (g *growth) compare(v, limit *value) {
	switch {
	case v.vars == 0, v.vars&limit.vars != 0 && limit.origins.Has(fromGrowth), limit.origins.Has(FromData | FromFailure):
	case v.typ == ir.Int && !v.origins.Has(fromGrowth):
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

// describe says what limits a wait that depends on these variables.
func (g *growth) describe(wait *Wait, vars varSet) {
	wait.Ceiling = vars&g.limited != 0 || wait.Origins.Has(fromCeiling)
	wait.Overflows = vars&g.raised != 0 && vars&g.guarded == 0
	for count, limit := range g.bounds {
		if vars&count.bit != 0 && (wait.CountBound == 0 || int(limit) < wait.CountBound) {
			wait.CountBound = int(limit)
		}
	}
}
