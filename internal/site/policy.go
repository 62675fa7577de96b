package site

import (
	"math"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/walk"
)

// A Policy says how a site retries, right or wrong. Where failures are treated
// differently, it describes the one that is retried longest.
type Policy struct {
	Limit Limit
	Pace  Pace
	// Shortest and Longest span the waits of a Constant pace.
	Shortest, Longest time.Duration
	Jitter            Jitter
	// Layers are the retries beneath the site, outermost first.
	Layers []Layer
	// Total is the most attempts through all layers, or 0 if that is unknown.
	Total int
}

// A Limit is what ends a retry whose operation keeps failing.
type Limit uint8

// The limits, from the tightest to the loosest.
const (
	ByCount    Limit = iota // a constant number of attempts
	BySetting               // a number that is not a constant
	ByDeadline              // a time limit of its own
	ByUnknown               // a test that could not be followed
	ByStop                  // a caller's context or a stop signal
	ByNothing
)

func (l Limit) String() string {
	return [...]string{"count", "setting", "deadline", "unknown", "context", "none"}[l]
}

// A Pace is the way in which the waits of a retry follow one another.
type Pace uint8

// The paces, from the least telling to the most.
const (
	NoPace      Pace = iota
	UnknownPace      // something may wait, out of sight
	Dictated         // by the server
	Constant
	Computed // from a setting or a random source, alike in each round
	Growing
	Exponential
)

func (p Pace) String() string {
	return [...]string{"none", "unknown", "server", "constant", "computed", "growing", "exponential"}[p]
}

// Jitter says whether the waits of a retry are random.
type Jitter uint8

// The answers.
const (
	NoJitter Jitter = iota
	UnknownJitter
	Jittered
)

func (j Jitter) String() string { return [...]string{"no", "unknown", "yes"}[j] }

func (f *finder) policyOf(t *table) Policy {
	if len(t.rounds) == 0 {
		return Policy{Limit: ByUnknown, Pace: UnknownPace, Jitter: UnknownJitter}
	}
	var policy Policy
	for _, p := range t.rounds {
		policy.Limit = max(policy.Limit, t.limitOf(p))
	}
	if t.kind == Retry && t.unbounded() != nil {
		policy.Limit = ByNothing
	}
	policy.addWaits(t.rounds)
	policy.Layers, policy.Total = f.worstCase(t.rounds)
	if policy.Limit != ByCount {
		policy.Total = 0
	}
	return policy
}

func (t *table) limitOf(p *walk.Path) Limit {
	siblings := t.siblings(p)
	gated := func(origins walk.Origins) bool {
		return siblings.any(func(q *walk.Path) bool { return gatedBy(q, origins) })
	}
	switch {
	case attemptsOf(p) > 0:
		return ByCount
	case siblings.any(isCounted):
		return BySetting
	case gated(walk.FromClock):
		return ByDeadline
	case t.endsOnlyByStop(p):
		return ByStop
	case t.canBeStopped(p), findGate(t.rounds, isCap) != nil:
		return ByUnknown
	}
	return ByNothing
}

// endsOnlyByStop reports whether a caller's context or a stop signal can end
// the retry of a failure, and nothing else can.
func (t *table) endsOnlyByStop(p *walk.Path) bool {
	const other = mayChange&^(walk.FromStop|walk.FromShared) | walk.FromFailure | walk.FromData
	stopped := t.siblings(p).any(func(q *walk.Path) bool { return gatedBy(q, walk.FromStop) })
	if t.isLimited(p) || !t.canBeStopped(p) || t.paths.any(func(q *walk.Path) bool { return q.Operation.Context.Has(walk.FromClock) }) {
		return false
	}
	// State that only the operation looks at is no signal to the retry.
	isFlag := func(g *walk.Gate) bool { return g.Trail.Start() != p.Operation.Trail.Start() }
	if !stopped && !p.Operation.Context.Has(walk.FromStop) && findGate(t.siblings(p), isFlag) == nil {
		return false
	}
	return !t.siblings(p).any(func(q *walk.Path) bool {
		return slices.ContainsFunc(q.Gates, func(g *walk.Gate) bool {
			if g.Origins == walk.FromFailure && stopped {
				return false // a test of the error alone answers alike each time
			}
			return g.Counts || g.Origins.Has(other) || g.Ordered && g.Origins.Has(walk.FromShared)
		})
	})
}

func (policy *Policy) addWaits(rounds rows) {
	waits := rounds.waits()
	if len(waits) == 0 && rounds.any(func(p *walk.Path) bool { return p.Marks.Has(walk.MayWait) && p.Inner == nil }) {
		policy.Pace, policy.Jitter = UnknownPace, UnknownJitter
	}
	var constants []time.Duration
	for _, w := range waits {
		policy.Pace = max(policy.Pace, paceOf(w))
		switch {
		case w.Constant:
			constants = append(constants, w.Delay)
		case w.Origins.Has(walk.FromRandom):
			policy.Jitter = Jittered
		case w.Origins.Has(mayBeRandom) && !isDictated(w):
			policy.Jitter = max(policy.Jitter, UnknownJitter)
		}
	}
	if policy.Pace == Constant {
		policy.Shortest, policy.Longest = slices.Min(constants), slices.Max(constants)
	}
}

func paceOf(w *walk.Wait) Pace {
	switch {
	case w.Constant:
		return Constant
	case w.Grows:
		return Exponential
	case w.Varies:
		return Growing
	case isDictated(w):
		return Dictated
	}
	return Computed
}

func isDictated(w *walk.Wait) bool { return w.Origins.Has(walk.FromData | walk.FromFailure) }

// worstCase returns the layers beneath the round that leads to most attempts,
// and how many those are. An unknown number, 0, counts as the most.
func (f *finder) worstCase(rounds rows) (layers []Layer, total int) {
	total = 1
	for _, p := range rounds {
		var beneath []Layer
		if p.Inner != nil && !refreshesCredentials(p) {
			beneath = f.layers(p.Inner, maxLayers)
		}
		product := attemptsOf(p)
		for _, layer := range beneath {
			if layer.Attempts > 0 && product > math.MaxInt/layer.Attempts {
				product = 0
			}
			product *= layer.Attempts
		}
		if total != 0 && (product == 0 || product > total) || product == total && len(beneath) > len(layers) {
			layers, total = beneath, product
		}
	}
	return layers, total
}
