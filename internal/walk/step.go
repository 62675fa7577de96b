package walk

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// nothing is the value of an instruction that has none.
var nothing = &value{kind: tuple}

// step executes an instruction other than a branch. It returns its value, or
// else the states that it forks or ends in.
func (w *walker) step(at spot, s *state) (*value, []result) {
	in, fn := at.instruction(), at.frame.fn
	arg := func(i int) *value { return w.operand(at.frame, s, in.Args[i]) }
	if s.phase == after {
		mayReport(at, s)
	}
	switch in.Op {
	case ir.Alloc:
		return w.alloc(at, s), nil
	case ir.Load:
		return w.loadField(at, s, w.target(arg(0)))
	case ir.Store:
		w.assign(at, s, w.target(arg(0)), arg(1))
		return nothing, nil
	case ir.FieldAddr:
		p := w.child(w.target(arg(0)), fieldKey(fn.Detail(in)))
		p.field = fn.Detail(in)
		return pointerTo(p, ir.Pointer), nil
	case ir.Field:
		return w.fieldOf(arg(0), fn.Detail(in), in.Type), nil
	case ir.IndexAddr:
		return w.element(at, s, arg(0), arg(1)), nil
	case ir.Lookup:
		return nil, w.lookup(at, s, arg(0), arg(1))
	case ir.MapUpdate:
		w.update(s, arg(0), arg(1), arg(2))
		return nothing, nil
	case ir.List:
		return &value{kind: list, parts: w.operands(at.frame, s, in.Args)}, nil
	case ir.Binary:
		return w.binary(at, s, arg(0), arg(1))
	case ir.Not:
		return not(arg(0)), nil
	case ir.Convert:
		return convert(arg(0), in.Type), nil
	case ir.Box:
		v := &value{kind: boxed, typ: in.Type, parts: []*value{arg(0)}, detail: fn.Detail(in)}
		if in.Flags&ir.Keyed != 0 && !w.describe(s, ir.Void, arg(0)).origins.Has(fromFreshKey) {
			v.origins = fromKey
		}
		return v, nil
	case ir.Assert:
		return nil, w.assert(at, s, arg(0))
	case ir.Extract:
		if whole := arg(0); whole.kind == tuple && int(in.Index) < len(whole.parts) {
			return whole.parts[in.Index], nil
		}
		return derive(in.Type, arg(0)), nil
	case ir.Closure:
		detail := fn.Detail(in)
		v := &value{kind: function, name: detail.Symbol, detail: detail, parts: w.operands(at.frame, s, in.Args)}
		if s.phase == before && w.madeOnRoute(at, s, v) {
			return nil, nil
		}
		return v, nil
	case ir.Call, ir.CallValue, ir.Invoke:
		return nil, w.callInstr(at, s)
	case ir.Builtin:
		return w.builtin(at, s, fn.Detail(in).Symbol.Name, w.operands(at.frame, s, in.Args)), nil
	case ir.RunDefers:
		return nil, w.runDefers(s)
	case ir.Next:
		return w.next(s, arg(0)), nil
	case ir.Receive:
		return nil, w.receive(at, s, arg(0))
	case ir.Send:
		w.send(s, arg(0), arg(1))
		return nothing, nil
	case ir.Select:
		return nil, w.choose(at, s)
	}
	return w.describe(s, in.Type, w.operands(at.frame, s, in.Args)...), nil
}

func (w *walker) alloc(at spot, s *state) *value {
	in := at.instruction()
	detail := at.frame.fn.Detail(in)
	p := w.allocate(s, at, "")
	p.reassigned = in.Flags&ir.Reassigned != 0
	p.field = detail
	w.configureLiteral(at, s, p, detail.Symbol)
	return pointerTo(p, in.Type)
}

// loadField loads from a place. Some libraries report a failure in a field of
// what they return, so loading that field is the operation.
func (w *walker) loadField(at spot, s *state, p *place) (*value, []result) {
	t := at.instruction().Type
	if t == ir.Error && p.origins.Has(fromWork) && s.held(p) == nil {
		c := &call{at: at, name: p.owner, results: []ir.Type{ir.Error}}
		return nil, w.operate(c, s, operation{class: classOf(c), input: &value{origins: p.origins, vars: p.vars}})
	}
	return w.load(s, p, t), nil
}

func (w *walker) assign(at spot, s *state, p *place, v *value) {
	if w.stored != nil {
		w.stored(at, v)
	}
	if p.key == "Body" && s.failed() {
		s.marks |= Rewound
	}
	if v.typ == ir.Response && !p.fresh {
		s.marks |= ClosedBody // by whoever it was stored for
	}
	if slices.Contains(settingKeys[:], p.key) {
		v = givenAt(at, v)
	}
	if p.key == anyKey {
		w.add(s, p.parent, anyKey, v)
		return
	}
	w.store(s, p, v)
}

// maxEntriesKept is the most entries of a table that are told apart.
const maxEntriesKept = 100

// element returns the address of an element of a list.
func (w *walker) element(at spot, s *state, of, index *value) *value {
	if of.kind == list && index.kind == number && index.num >= 0 && int(index.num) < len(of.parts) {
		p := w.allocate(s, at, "")
		w.store(s, p, of.parts[int(index.num)])
		return pointerTo(p, ir.Pointer)
	}
	if of.kind == present && of.at != nil && of.at.fresh && len(of.at.children) < maxEntriesKept && (index.kind == number || index.vars == 0 && len(of.at.children) == 0) {
		return pointerTo(w.child(of.at, entryKey(index)), ir.Pointer)
	}
	p := w.newPlace()
	item := w.item(s, ir.Void, of, index)
	p.origins, p.vars, p.born = item.origins, item.vars, s.phase
	return pointerTo(p, ir.Pointer)
}

// item returns an unknown element of a collection.
func (w *walker) item(s *state, t ir.Type, of, index *value) *value {
	v := w.describe(s, t, of, index)
	if v.vars != 0 {
		v.origins |= FromItem
	}
	if index.origins.Has(FromRandom) {
		v.origins |= FromChoice
	}
	return v
}

func (w *walker) lookup(at spot, s *state, table, key *value) []result {
	in := at.instruction()
	reply := func(v, found *value) *value {
		if in.Flags&ir.CommaOK != 0 {
			return tupleOf(v, found)
		}
		return v
	}
	filled := table.at != nil && table.at.fresh && len(table.at.children) > 0 && table.at.lookup(anyKey) == nil &&
		s.held(table.at) == nil
	if filled && (key.kind == status || key.kind == text || key.kind == number) {
		return w.byStatus(s, key, func(key *value) *value {
			if v := s.entry(table, entryKey(key)); v != nil {
				return reply(v, trueValue)
			}
			// The type of a tuple is not known, but tables of statuses hold booleans.
			return reply(zeroOf(cmp.Or(in.Type, ir.Bool)), falseValue)
		})
	}
	if key.kind == text && known.IsRetryAfter(key.text) {
		s.marks |= ReadRetryAfter
	}
	v := w.item(s, in.Type, table, key).with(FromShared, 0)
	return only(s, reply(v, derive(ir.Bool, v)))
}

func (w *walker) update(s *state, table, key, v *value) {
	if name := entryKey(key); name != anyKey && len(w.target(table).children) < maxEntriesKept {
		w.set(s, w.target(table), name, v)
	} else {
		w.add(s, w.target(table), anyKey, w.describe(s, ir.Void, key, v))
	}
}

// next steps a range over a map or a string.
func (w *walker) next(s *state, over *value) *value {
	if over.kind == null {
		return tupleOf(falseValue, nilValue, nilValue)
	}
	entry := w.describe(s, ir.Void, over)
	return tupleOf(unknownOf(ir.Bool, 0), entry, entry.with(0, 0))
}

func convert(v *value, to ir.Type) *value {
	switch {
	case v.kind == number && (to == ir.Int || to == ir.Duration) && v.num != float64(int64(v.num)):
		return &value{kind: number, typ: to, num: float64(int64(v.num))}
	case v.kind == number && to != v.typ && to.Numeric():
		return &value{kind: number, typ: to, num: v.num, origins: v.origins}
	case v.kind == text && to != ir.String:
		return &value{kind: present, typ: to, text: v.text}
	}
	return v
}

func (w *walker) builtin(at spot, s *state, name string, args []*value) *value {
	t := at.instruction().Type
	switch name {
	case "len", "cap":
		switch args[0].kind {
		case null, list:
			return numberValue(float64(len(args[0].parts)))
		case text:
			return numberValue(float64(len(args[0].text)))
		}
		if at := args[0].at; at != nil && at.fresh {
			return derive(t, w.describe(s, t, args[0])).with(FromLength, 0)
		}
		return derive(t, args[0]).with(FromLength, 0)
	case "append":
		return w.appendTo(at, s, args[0], args[1])
	case "min", "max":
		if !slices.ContainsFunc(args, func(v *value) bool { return v.kind != number }) {
			byValue := func(a, b *value) int { return cmp.Compare(a.num, b.num) }
			if name == "min" {
				return slices.MinFunc(args, byValue)
			}
			return slices.MaxFunc(args, byValue)
		}
		if name == "min" {
			w.limited(s, args...)
			if slices.ContainsFunc(args, func(v *value) bool { return !v.origins.Has(FromClock) }) && t == ir.Duration {
				v := derive(t, args...)
				v.origins &^= FromClock // a deadline cuts only the last wait short
				return v
			}
		}
		return derive(t, args...)
	case "recover":
		return nilValue
	case "ssa:wrapnilchk":
		return args[0]
	case "copy":
		w.add(s, w.target(args[0]), contentKey, w.describe(s, ir.Void, args[1]))
	}
	return derive(t, args...)
}

func (w *walker) appendTo(at spot, s *state, to, more *value) *value {
	added := w.describe(s, ir.Slice, more)
	if s.failed() && at.frame == w.watch.frame && to.vars != 0 && added.origins.Has(FromItem) && !added.origins.Has(FromFailure) && added.vars&to.vars != 0 {
		s.requeued = true
	}
	isList := func(v *value) bool { return v.kind == list || v.kind == null }
	if isList(to) && isList(more) && to.vars == 0 && len(to.parts)+len(more.parts) < maxUnroll {
		return &value{kind: list, parts: slices.Concat(to.parts, more.parts)}
	}
	return w.describe(s, ir.Slice, to, more)
}

// byStatus evaluates a function of a value. If that is the status under
// examination, the path forks by the distinct answers.
func (w *walker) byStatus(s *state, v *value, answer func(*value) *value) []result {
	if v.kind != status {
		return only(s, answer(v))
	}
	if v.op != s.subject || s.statuses == 0 {
		return only(s, answer(unknownOf(ir.Int, 0))) // an earlier response, which succeeded
	}
	var results []result
	for code, one := range s.statuses.All() {
		a := answer(numberValue(float64(code)))
		i := slices.IndexFunc(results, func(r result) bool { return r.value.equal(a) })
		if i < 0 {
			i, results = len(results), append(results, result{s.fork(), a})
			results[i].statuses = 0
		}
		results[i].statuses |= one
	}
	// A status that an answer singles out is one that the code names.
	for _, r := range results {
		if len(results) > 1 && r.statuses.Len() <= maxSingled && r.statuses.Len() < s.statuses.Len()/2 && r.value.kind != number {
			r.singled |= r.statuses
		}
	}
	return results
}

// maxSingled is the most statuses that a list names one by one; a larger set is
// a range.
const maxSingled = 7

func statusText(v *value) string { return strconv.Itoa(int(v.num)) }
