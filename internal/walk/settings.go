package walk

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A library's policies, options and clients are all one kind of object: it has
// madeKey, and a key for each setting that it gives.

// A Policy is how a retry library has been told to retry.
type Policy struct {
	Library string
	// Attempts is the cap, or 0 if there is none or it is not a constant.
	Attempts int
	// Capped is set when there may be a cap, and Timed when a time limit.
	Capped, Timed bool
	// Waits is set when there may be a delay, which Delay gives if it is constant.
	Waits bool
	Delay time.Duration
	// Jitter holds FromRandom if the delay is random, and FromForeign if it may be.
	Jitter Origins

	library   *known.Library
	values    [known.SettingCount]*value
	content   *value // what else was put in the object, such as headers
	transport bool
}

var settingKeys = func() (keys [known.SettingCount]string) {
	for i := range keys {
		keys[i] = "·" + strconv.Itoa(i)
	}
	return keys
}()

func settingKey(s known.Setting) string { return settingKeys[s] }

// unsureKey marks an object that was made from settings that are not known.
const unsureKey = "·unsure"

func (w *walker) newSettings(at spot, s *state, name known.Symbol) *place {
	p := w.allocate(s, at, "settings")
	w.set(s, p, madeKey, &value{kind: present, name: name})
	return p
}

// configureLiteral gives a new variable of a library's type its zero settings.
func (w *walker) configureLiteral(at spot, s *state, p *place, typ known.Symbol) {
	library := known.LibraryOf(typ.Pkg)
	if library == nil || at.frame.fn.Detail(at.instruction()).Types[0] != ir.Struct {
		return
	}
	if row, ok := library.RowOf(typ); ok {
		w.set(s, p, madeKey, &value{kind: present, name: typ})
		w.apply(s, p, row.Sets, nil)
	}
}

// preset returns the settings that a library's variable holds.
func (w *walker) preset(name known.Symbol) *value {
	library := known.LibraryOf(name.Pkg)
	if library == nil {
		return nil
	}
	row, ok := library.RowOf(name)
	if !ok {
		return nil
	}
	r := &value{kind: record, keys: []string{madeKey}, parts: []*value{{kind: present, name: name}}}
	for _, a := range row.Sets {
		r.keys, r.parts = append(r.keys, settingKey(a.Setting)), append(r.parts, numberValue(a.Value))
	}
	return r
}

func (w *walker) apply(s *state, p *place, assigns []known.Assign, args []*value) {
	for _, a := range assigns {
		switch {
		case a.Arg < 0:
			w.set(s, p, settingKey(a.Setting), numberValue(a.Value))
		case a.Arg < len(args):
			s.ownHeap().set(w.child(p, settingKey(a.Setting)).id, args[a.Arg])
		}
	}
}

// inherit copies into p the settings that an argument holds.
func (w *walker) inherit(s *state, p *place, arg *value) {
	if arg.kind == list {
		for _, part := range arg.parts {
			w.inherit(s, p, part)
		}
		return
	}
	if s.entry(arg, madeKey) == nil {
		return
	}
	for _, key := range append(settingKeys[:], unsureKey, contentKey) {
		if v := s.entry(arg, key); v != nil {
			s.ownHeap().set(w.child(p, key).id, v)
		}
	}
}

// configure gathers the settings of a call: its receiver's, its row's and its
// arguments'.
func (w *walker) configure(c *call, s *state, row known.Row, p *place) {
	params := c.params()
	w.apply(s, p, row.Sets, nil)
	for i, arg := range params {
		taken := slices.ContainsFunc(row.Sets, func(a known.Assign) bool { return a.Arg == i }) || row.Does == known.Runs && i == row.Op
		if !taken {
			w.inherit(s, p, arg)
			if w.hidesSettings(c, s, i, arg) {
				w.set(s, p, unsureKey, trueValue)
			}
		}
	}
	w.apply(s, p, slices.DeleteFunc(slices.Clone(row.Sets), func(a known.Assign) bool { return a.Arg < 0 }), params)
}

// hidesSettings reports whether an argument is a policy or an option that the
// walk cannot read.
func (w *walker) hidesSettings(c *call, s *state, i int, arg *value) bool {
	if arg.kind == list {
		return slices.ContainsFunc(arg.parts, func(part *value) bool {
			return s.entry(part, madeKey) == nil && part.bare().kind != number && !part.isError()
		})
	}
	in := c.at.instruction()
	if s.entry(arg, madeKey) != nil || arg.kind == null || len(in.Args) < len(c.params()) {
		return false
	}
	t := c.at.frame.fn.TypeOf(in.Args[len(in.Args)-len(c.params())+i])
	return !c.method && (t == ir.Interface || t == ir.Struct || t == ir.Slice)
}

// policyOf reads the settings of an object, or returns nil if it has none.
func (w *walker) policyOf(at spot, s *state, object *value) *Policy {
	made := s.entry(object, madeKey)
	if made == nil || known.LibraryOf(made.name.Pkg) == nil {
		return nil
	}
	library := known.LibraryOf(made.name.Pkg)
	p := &Policy{Library: library.Name, library: library}
	for _, a := range library.Defaults {
		p.values[a.Setting] = numberValue(a.Value)
	}
	unsure := w.readSettings(at, s, p, object, 0)

	var settings known.Settings
	for i, v := range p.values {
		if v != nil {
			settings[i] = known.Amount{Set: true, Constant: v.kind == number || v.kind == boolean, Value: v.num}
		}
	}
	if fn := p.values[known.DelayFunc]; fn != nil && s.entry(fn, madeKey) == nil {
		origins := w.probeDelay(at, s, fn)
		settings[known.Jitter] = known.Amount{Set: true, Constant: !origins.Has(FromForeign)}
		if origins.Has(FromRandom) {
			settings[known.Jitter].Value = 1
		}
		if settings[known.Delay].Is(0) {
			settings[known.Delay] = known.Amount{Set: true}
		}
	} else if settings[known.MaxJitter].Set && settings[known.MaxJitter].Is(0) {
		settings[known.Jitter] = known.Amount{}
	}
	library.Adjust(&settings)

	attempts, retries := settings[known.Attempts], settings[known.Retries]
	switch {
	case retries.Set && retries.Constant && retries.Value >= 0:
		p.Capped, p.Attempts = true, int(retries.Value)+1
	case !attempts.Is(0) && attempts.Constant:
		p.Capped, p.Attempts = true, max(int(attempts.Value), 1)
	default:
		p.Capped = !attempts.Is(0) || retries.Set && !retries.Constant
	}
	p.Timed = !settings[known.Elapsed].Is(0)
	p.Waits = !settings[known.Delay].Is(0)
	if p.values[known.DelayFunc] == nil && settings[known.Delay].Constant {
		p.Delay = time.Duration(settings[known.Delay].Value)
	}
	switch jitter := settings[known.Jitter]; {
	case jitter.Set && !jitter.Constant:
		p.Jitter = FromForeign
	case jitter.Value > 0:
		p.Jitter = FromRandom
	}
	if unsure {
		p.Capped, p.Attempts, p.Waits, p.Jitter = true, 0, true, FromForeign
		p.values[known.Narrowed] = trueValue
	}
	return p
}

// readSettings reports whether there may be more than it could read.
func (w *walker) readSettings(at spot, s *state, p *Policy, object *value, depth int) (unsure bool) {
	if s.entry(object, madeKey) == nil || depth > 2 {
		return true
	}
	for i := range p.values {
		p.values[i] = cmp.Or(s.entry(object, settingKeys[i]), p.values[i])
	}
	p.content = cmp.Or(s.entry(object, contentKey), p.content)
	unsure = s.entry(object, unsureKey) != nil
	if fn := s.entry(object, settingKey(known.DelayFunc)); fn != nil && s.entry(fn, madeKey) != nil {
		if made := s.entry(fn, madeKey); made.name.Base() == "CombineDelay" {
			p.values[known.DelayFunc] = s.entry(fn, settingKey(known.DelayFunc))
		} else {
			unsure = w.readSettings(at, s, p, fn, depth+1) || unsure
		}
	}
	nested := s.entry(object, settingKey(known.Nested))
	switch {
	case nested == nil, nested.typ == ir.Request:
	case nested.kind == function: // it makes the settings
		results := w.aside(s, func(s *state) []result { return w.callValue(at, s, nested, nil, []ir.Type{ir.Interface}) })
		unsure = unsure || len(results) != 1 || w.readSettings(at, results[0].state, p, results[0].value, depth+1)
	default:
		unsure = w.readSettings(at, s, p, nested, depth+1) || unsure
	}
	return unsure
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

// probeDelay returns the origins of what a library's delay function returns.
func (w *walker) probeDelay(at spot, s *state, fn *value) Origins {
	if fn.kind == list {
		var origins Origins
		for _, part := range fn.parts {
			origins |= w.probeDelay(at, s, part)
		}
		return origins
	}
	if fn.kind != function {
		return FromForeign
	}
	if library := known.LibraryOf(fn.name.Pkg); library != nil {
		return delayOrigins(library, fn.name)
	}
	body := w.prog.Func(fn.name)
	if body == nil {
		return FromForeign
	}
	var args []*value
	for i := fn.receivers(); i < body.Params; i++ {
		args = append(args, unknownOf(body.Instrs[i].Type, 0))
	}
	results := w.aside(s, func(s *state) []result {
		c := &call{at: at, args: args, results: body.Results}
		w.resolveValue(c, fn)
		return w.inline(c, s)
	})
	origins := FromForeign
	if len(results) > 0 {
		origins = 0
	}
	for _, r := range results {
		origins |= r.value.results()[0].origins
	}
	return origins
}

func delayOrigins(library *known.Library, fn known.Symbol) Origins {
	switch row, _ := library.RowOf(fn); {
	case row.Does == known.GivesJitter:
		return FromRandom
	case row.Does == known.GivesDelay && len(row.Sets) > 0:
		return 0
	}
	return FromForeign
}
