package walk

import (
	"cmp"
	"go/token"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A Policy is how a retry library has been told to retry.
type Policy struct {
	Library string
	// Attempts is the cap, or 0 if there is none or it is not a constant.
	Attempts int
	// Settings are the values of the knobs, as the library reads them.
	Settings known.Settings
	// Given holds the call, literal or assignment that gave each setting, where
	// that is in the package under analysis.
	Given [known.SettingCount]token.Pos

	library *known.Library
	values  [known.SettingCount]*value
	// unsure is set when there may be settings that could not be read.
	unsure, capped bool
	// ownDelays are the program's functions whose results add up to the delay.
	ownDelays []*value
	object    *value
}

// policyOf reads the settings of an object, or returns nil if it has none.
func (w *walker) policyOf(at spot, s *state, v *value) *Policy {
	object := w.settingsIn(s, v)
	if object == nil {
		return nil
	}
	library := known.LibraryOf(s.entry(object, madeKey).name.Pkg)
	p := &Policy{Library: library.Name, library: library, object: object}
	for _, a := range library.Defaults {
		p.values[a.Setting] = numberValue(a.Value)
	}
	w.readSettings(at, s, p, object, 0)
	for i, v := range p.values {
		if v == nil {
			continue
		}
		p.Settings[i] = known.Amount{Set: true, Constant: v.kind == number || v.kind == boolean, Value: v.num}
		if v.kind == list && v.given == nil && len(v.parts) == 1 {
			v = v.parts[0]
		}
		if v.given != nil && v.given.Func.Symbol.Pkg == w.prog.Path {
			p.Given[i] = v.given.Func.Instrs[v.given.Instr].Pos()
		}
	}
	if fn := p.values[known.DelayFunc]; fn != nil && w.settingsIn(s, fn) == nil {
		p.Settings[known.Jitter] = known.Amount{Set: true, Constant: true}
		p.readDelayFunc(fn)
	}
	library.Adjust(&p.Settings)
	p.count()
	return p
}

// readSettings follows the objects that hold further settings.
func (w *walker) readSettings(at spot, s *state, p *Policy, v *value, depth int) {
	object := w.settingsIn(s, v)
	if object == nil || depth > 2 {
		p.unsure = true
		return
	}
	values := w.settingsOf(s, object)
	for i, v := range values {
		p.values[i] = cmp.Or(v, p.values[i])
	}
	p.unsure = p.unsure || s.entry(object, unsureKey) != nil
	if fn := values[known.DelayFunc]; fn != nil && w.settingsIn(s, fn) != nil {
		w.readSettings(at, s, p, fn, depth+1)
	}
	switch nested := values[known.Nested]; {
	case nested == nil, nested.typ == ir.Request:
	case nested.kind == function: // it makes the settings
		results := w.aside(s, func(s *state) []result { return w.callValue(at, s, nested, nil, []ir.Type{ir.Interface}) })
		if len(results) != 1 {
			p.unsure = true
			return
		}
		w.readSettings(at, results[0].state, p, results[0].value, depth+1)
	default:
		w.readSettings(at, s, p, nested, depth+1)
	}
}

// aside runs something without its having any effect on a path.
func (w *walker) aside(s *state, run func(*state) []result) []result {
	t := s.fork()
	t.phase = before
	call := w.goal.call
	w.goal.call = noCall
	defer func() { w.goal.call = call }()
	return run(t)
}

// readDelayFunc notes what a function, or each of a list, adds to the delay.
func (p *Policy) readDelayFunc(fn *value) {
	row, listed := known.RowOf(fn.name)
	switch {
	case fn.kind == list:
		for _, part := range fn.parts {
			p.readDelayFunc(part)
		}
	case fn.kind == function && listed:
		if row.Does == known.GivesJitter {
			p.Settings[known.Jitter].Value = 1
		}
		for _, a := range row.Sets {
			p.Settings[a.Setting] = known.Amount{Set: true, Constant: true, Value: a.Value}
		}
	default:
		p.ownDelays = append(p.ownDelays, fn)
	}
}

func (p *Policy) count() {
	attempts, retries := p.Settings[known.Attempts], p.Settings[known.Retries]
	switch {
	case retries.Constant && retries.Value >= 0:
		p.capped, p.Attempts = true, int(min(retries.Value+1, maxCounted))
	case attempts.Constant && attempts.Value != 0:
		p.capped, p.Attempts = true, int(min(max(attempts.Value, 1), maxCounted))
	default:
		p.capped = !attempts.Is(0) || retries.Set && !retries.Constant
	}
	// What is not seen to retry is taken not to, whatever else it may be told.
	if p.unsure && p.Attempts != 1 || p.Attempts == maxCounted {
		p.capped, p.Attempts = true, 0
	}
}

// limits returns the origins of each test by which the library may give up.
func (p *Policy) limits() []Origins {
	var limits []Origins
	if p.capped {
		limits = append(limits, fromCap)
	}
	if !p.Settings[known.Elapsed].Is(0) {
		limits = append(limits, FromClock)
	}
	switch ctx := p.values[known.Context]; {
	case ctx == nil, ctx.kind == null:
	case ctx.kind != present || ctx.typ != ir.Context: // a channel, too
		limits = append(limits, FromStop)
	case ctx.origins.Has(FromStop | FromClock):
		limits = append(limits, ctx.origins&(FromStop|FromClock))
	}
	return limits
}

// delay returns what the settings make of the wait, leaving aside ownDelays.
func (p *Policy) delay() *value {
	delay, growth, jitter := p.Settings[known.Delay], p.Settings[known.Growth], p.Settings[known.Jitter]
	v := unknownOf(ir.Duration, FromShared)
	switch {
	case p.unsure:
		return v.with(FromForeign, 0)
	case delay.Is(0):
		return numberValue(0)
	case jitter.Set && !jitter.Constant:
		v.origins |= FromForeign
	case jitter.Value > 0:
		v.origins |= FromRandom
	case delay.Constant && (growth.Is(0) || growth.Is(1)):
		return &value{kind: number, typ: ir.Duration, num: delay.Value}
	}
	if growth.Value > 1 {
		v.origins |= fromGrowth
	}
	if !p.Settings[known.MaxDelay].Is(0) {
		v.origins |= fromCeiling
	}
	return v
}
