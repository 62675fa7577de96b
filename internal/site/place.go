package site

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// sites returns the sites of the package under analysis, each with the faults
// that are mended there.
func (f *finder) sites() []*Site {
	var sites []*Site
	var last *table
	for _, t := range f.tablesIn(f.prog.Path) {
		s := f.describe(t)
		switch {
		case t.onlyTx && s.InTx == nil, t.isCall() && !t.onlyTx && f.handedTo(t) != t && s.Faults == Faults{}:
			continue // the call only leads to a site
		case t.onlyTx && slices.ContainsFunc(sites, s.sharesTx):
			continue
		case t.isCall() && last != nil && last.call == t.call:
			sites[len(sites)-1].absorb(s.Faults)
			continue
		}
		sites, last = append(sites, s), t
	}
	return withoutPartners(sites)
}

// sharesTx reports whether two calls lead to the same retry in the same
// transaction, which is one cause.
func (s *Site) sharesTx(other *Site) bool {
	return other.InTx != nil && s.Func == other.Func && s.Repeater == other.Repeater && s.InTx.Tx.Trail.End() == other.InTx.Tx.Trail.End()
}

func (f *finder) describe(t *table) *Site {
	s := &Site{
		Form: t.form(), Kind: f.kindOf(t), Func: t.holder(), Repeater: t.repeater, Recursions: t.seen.Recursions,
		Paths: t.paths, Rounds: t.rounds, Attempts: t.rounds.attempts(),
		HasContext: t.seen.HasContext,
	}
	s.Pos, s.End = t.header()
	if s.Reason = t.reason(s.Kind); s.Kind == Retry || s.Kind == Supervise {
		s.Policy = f.policyOf(t)
	}
	if t.isCall() {
		callee, _ := calleeOf(t.call)
		if body := f.bodyOf(t.call); body != nil {
			s.Callee = f.nameOf(body.Symbol)
		} else {
			s.Callee = f.nameOf(callee.Symbol)
		}
	}
	switch s.Kind {
	case t.kind:
		s.Faults = f.placed(t)
		if s.Kind == Retry && !t.onlyTx {
			s.Strict = f.strictFaults(t)
		}
	case Retry:
		s.Faults = f.policyByCallers(t)
	}
	return s
}

func (t *table) form() Form {
	switch {
	case t.isCall() && libraryPart(t.call) == known.Builds:
		return Client
	case t.isCall() && libraryPart(t.call) != known.Sets:
		return Library
	case t.isCall():
		return Call
	case t.isRecursion():
		return Recursion
	case t.repeater.Loop != ir.NoLoop && t.repeater.Func.Loops[t.repeater.Loop].Goto:
		return Goto
	}
	return Loop
}

// header returns the short range that stands for the table's site.
func (t *table) header() (pos, end token.Pos) {
	if t.isCall() {
		pos = t.call.Func.Instrs[t.call.Instr].Pos()
		return pos, pos
	}
	span := t.repeater.Func.Span
	if t.repeater.Loop != ir.NoLoop {
		span = t.repeater.Func.Loops[t.repeater.Loop].Span
	}
	return span.Pos(), span.HeaderEnd()
}

// ownsPolicy reports whether the waits and the cap are chosen at the site, and not
// in a wrapper or in a client that was built elsewhere.
func (t *table) ownsPolicy() bool {
	if !t.isCall() {
		return true
	}
	callee, _ := calleeOf(t.call)
	part := libraryPart(t.call)
	return part == known.Runs || part == known.Builds || part == known.Requests && !callee.Method
}

// callersOf returns the tables of the calls, outside tests, by which a site's
// own package reaches it.
func (f *finder) callersOf(t *table) []*table {
	return slices.DeleteFunc(slices.Clone(f.tablesIn(t.holder().Symbol.Pkg)), func(c *table) bool {
		return !c.isCall() || c.onlyTx || c.call.Func.InTest || !slices.Contains(f.beneath(c), t)
	})
}

// beneath returns the tables of the sites that a call leads through, outermost
// first.
func (f *finder) beneath(t *table) []*table {
	var tables []*table
	for _, step := range t.chain {
		if step == t.call {
			continue
		}
		for _, inner := range f.call(step) {
			if inner.repeater.Func == t.repeater.Func && inner.repeater.Loop == t.repeater.Loop {
				tables = append(tables, inner)
			}
		}
	}
	if t.isCall() && t.repeater.Policy == nil {
		if inner := f.repeater(t.repeater); inner != nil {
			tables = append(tables, inner)
		}
	}
	return tables
}

// kindOf returns the kind of a site. A wrapper has the kind of its callers.
func (f *finder) kindOf(t *table) Kind {
	if !t.wraps() || t.kind != Retry && !t.awaitsCallback() {
		return t.kind
	}
	kind := t.kind
	if t.keepsAsking() {
		kind = Poll // unless a caller shows otherwise
	}
	for _, c := range f.callersOf(t) {
		switch {
		case c.wraps():
		case c.kind == Retry || c.kind == Supervise:
			return Retry
		default:
			kind = c.kind
		}
	}
	return kind
}

// policyByCallers judges a wrapper whose callback answers with a boolean, which
// shows its failures only where it is called.
func (f *finder) policyByCallers(t *table) Faults {
	for _, c := range f.callersOf(t) {
		if c.kind == Retry {
			return Faults{Unjittered: c.unjittered()}
		}
	}
	return Faults{}
}

// handedTo returns the site that is handed the operation of a call: the call
// itself, or the shared sender that it leads to.
func (f *finder) handedTo(t *table) *table {
	if !t.isCall() {
		return t
	}
	for _, site := range slices.Concat([]*table{t}, f.beneath(t)) {
		if !site.isCall() || site.isHanded() || site.wraps() || isSend(site.call) || libraryPart(site.call) != known.Sets {
			return site
		}
	}
	return t
}

// faultsOf returns all that the table shows, wherever it is mended.
func (f *finder) faultsOf(t *table) Faults {
	if t.faults != nil {
		return *t.faults
	}
	t.faults = &Faults{}
	switch {
	case t.onlyTx && t.kind == Retry:
		t.faults.InTx = t.inTx()
	case t.onlyTx:
	case t.kind == Retry:
		*t.faults = Faults{
			Unjittered: t.unjittered(), Immediate: t.immediate(), Unbounded: t.unbounded(), Hopeless: t.hopeless(),
			InTx: t.inTx(), Unkeyed: t.unkeyed(), Drained: t.drained(), Nested: f.nested(t),
		}
	case t.kind == Supervise:
		*t.faults = Faults{Unjittered: t.unjittered(), Immediate: t.immediate()}
	case t.kind == Iterate:
		t.faults.Drained = t.drained()
	}
	return *t.faults
}

// placed returns the faults that are mended at a site.
func (f *finder) placed(t *table) Faults {
	faults := f.faultsOf(t)
	if !t.ownsPolicy() {
		faults.Immediate, faults.Unbounded = nil, nil
		if !f.switchesJitterOff(t) {
			faults.Unjittered = nil
		}
		if t.repeater.Policy != nil && !t.isHanded() {
			faults.Hopeless = nil // the client's builder chose the statuses
		}
	}
	for _, inner := range f.beneath(t) {
		faults.drop(f.faultsOf(inner))
	}

	sender := f.handedTo(t)
	switch {
	case sender == t && t.isOpen() && !t.wraps():
		faults.absorb(f.sentTo(t))
	case sender == t:
	case sender.holder().Symbol.Pkg == t.holder().Symbol.Pkg:
		faults = Faults{InTx: faults.InTx, Unjittered: faults.Unjittered}
	case faults.Unkeyed != nil || faults.Drained != nil:
		faults.drop(f.sentTo(sender))
	}
	return faults
}

// switchesJitterOff reports whether a call leaves zero the setting behind which
// its wrapper has a random term.
func (f *finder) switchesJitterOff(t *table) bool {
	beneath := f.beneath(t)
	return len(beneath) > 0 && slices.ContainsFunc(beneath[0].rounds.waits(), func(w *walk.Wait) bool {
		return w.Origins.Has(walk.FromRandom)
	})
}

// sentTo returns the faults of the requests that a shared sender gets from its
// own package.
func (f *finder) sentTo(sender *table) Faults {
	var faults Faults
	for _, c := range f.callersOf(sender) {
		sent := f.faultsOf(c)
		faults.absorb(Faults{Unkeyed: sent.Unkeyed, Drained: sent.Drained})
	}
	return faults
}

// absorb adds the faults that f lacks.
func (f *Faults) absorb(g Faults) {
	*f = Faults{
		cmp.Or(f.Unjittered, g.Unjittered), cmp.Or(f.Immediate, g.Immediate), cmp.Or(f.Unbounded, g.Unbounded),
		cmp.Or(f.Hopeless, g.Hopeless), cmp.Or(f.InTx, g.InTx), cmp.Or(f.Unkeyed, g.Unkeyed),
		cmp.Or(f.Drained, g.Drained), cmp.Or(f.Nested, g.Nested),
	}
}

// drop removes the faults that g has too.
func (f *Faults) drop(g Faults) {
	*f = Faults{
		unless(f.Unjittered, g.Unjittered), unless(f.Immediate, g.Immediate), unless(f.Unbounded, g.Unbounded),
		unless(f.Hopeless, g.Hopeless), unless(f.InTx, g.InTx), unless(f.Unkeyed, g.Unkeyed),
		unless(f.Drained, g.Drained), unless(f.Nested, g.Nested),
	}
}

func unless[T any](fault, elsewhere *T) *T {
	if elsewhere != nil {
		return nil
	}
	return fault
}

// withoutPartners makes one site of the functions of a mutual recursion: the
// one that waits, or else the first.
func withoutPartners(sites []*Site) []*Site {
	var kept []*Site
	for _, s := range sites {
		i := slices.IndexFunc(kept, func(other *Site) bool { return s.Form == Recursion && other.Form == Recursion && arePartners(s, other) })
		switch {
		case i < 0:
			kept = append(kept, s)
		case s.rank() > kept[i].rank():
			s.absorb(kept[i].Faults)
			kept[i] = s
		default:
			kept[i].absorb(s.Faults)
		}
	}
	return kept
}

// arePartners reports whether each of two recursions goes round through the other.
func arePartners(a, b *Site) bool {
	through := func(s, other *Site) bool {
		span := other.Func.Span
		return slices.ContainsFunc(s.Recursions, func(pos token.Pos) bool { return span.Pos() <= pos && pos < span.End() })
	}
	return through(a, b) || through(b, a)
}

// rank says how well one function of a recursion stands for it.
func (s *Site) rank() int {
	switch {
	case s.Kind != Retry && s.Kind != Supervise:
		return 0
	case slices.ContainsFunc(rows(s.Rounds).waits(), func(w *walk.Wait) bool { return len(w.Trail) == 1 }):
		return 2
	}
	return 1
}
