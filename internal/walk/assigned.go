package walk

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/summary"
)

// initName is the function that initialises a package's variables.
const initName = "init"

// assigned returns what the program's assignments show of a package-level
// variable or a field, or nil if they show nothing.
func (w *walker) assigned(p *place, unknown *value) *value {
	switch {
	case p.field == nil || p.origins.Has(FromData|FromFailure):
		return nil
	case p.parent == nil && p == w.globals[p.owner]:
		return w.assignedGlobal(p, unknown)
	case p.field.Followed:
		return w.assignedField(p.field.Symbol, unknown)
	}
	return nil
}

func (m *Machine) storesTo(name known.Symbol) []summary.Store {
	stores := m.prog.Package(name.Pkg).Stores(name)
	if name.Pkg != m.prog.Path && token.IsExported(name.Base()) {
		stores = slices.Concat(stores, m.prog.Package(m.prog.Path).Stores(name))
	}
	return stores
}

func (w *walker) assignedGlobal(p *place, unknown *value) *value {
	if unknown.typ == ir.Error {
		return &value{kind: present, typ: ir.Error, name: p.owner}
	}
	if preset := w.preset(p.owner); preset != nil {
		return preset
	}
	if unknown.typ == ir.String {
		// A variable may be changed, but a URL keeps its meaning.
		if s := w.initialState(p.owner.Pkg); s != nil && s.heap.get(p.id) != nil {
			unknown.text = s.heap.get(p.id).text
		}
		return unknown
	}
	if unknown.typ.Scalar() {
		return w.assignedField(p.owner, unknown)
	}
	stores := w.storesTo(p.owner)
	if !slices.ContainsFunc(stores, func(s summary.Store) bool { return s.Func.Symbol.Name != initName }) {
		if s := w.initialState(p.owner.Pkg); s != nil {
			if v := s.heap.get(p.id); v != nil && v.kind != null && v.kind != created {
				return v
			}
			if r := w.snapshot(s, p); r.field(madeKey) != nil {
				return r
			}
		}
	}
	if unknown.typ == ir.Signature {
		unknown.detail = p.field
		return unknown
	}
	return w.assignedField(p.owner, unknown)
}

// initialState returns the state after a package's variables are initialised.
func (m *Machine) initialState(pkg string) *state {
	s, ok := m.initialised[pkg]
	if fn := m.prog.Func(known.Symbol{Pkg: pkg, Name: initName}); !ok && fn != nil {
		m.initialised[pkg] = nil // it may refer to itself
		s = m.evaluate(fn, nil)
		m.initialised[pkg] = s
	}
	return s
}

// evaluate runs a function by itself, and settles the objects that it makes so
// that other walks can look into them.
func (m *Machine) evaluate(fn *ir.Func, stored func(spot, *value)) *state {
	w := m.newWalker(goal{call: noCall}, 3, maxHotSteps)
	w.stored = stored
	f, s := w.frameOf(spot{}, fn), &state{}
	for i := range fn.Params + fn.Free {
		s.registers.set(int32(i), unknownOf(fn.Instrs[i].Type, FromParam))
	}
	var end *state
	for _, r := range w.newRun(f).from(0, s) {
		if values := r.value.results(); len(values) > 0 && values[len(values)-1].isError() {
			continue
		}
		if end == nil {
			end = r.state
		} else {
			end.merge(r.state)
		}
	}
	if end == nil || w.spent() {
		return nil
	}
	for _, b := range end.heap {
		if p := m.places[b.id]; p.fresh {
			p.settled = b.value
		}
	}
	return end
}

// maxStores is how many assignments to one field are looked at.
const maxStores = 8

func (m *Machine) assignedField(field known.Symbol, unknown *value) *value {
	v, ok := m.fields[field]
	if !ok {
		m.fields[field] = nil // an assignment may read the field
		v = m.summariseStores(field, unknown.typ)
		m.fields[field] = v
	}
	if v != nil && unknown.typ.Scalar() {
		return unknown.with(v.origins, 0)
	}
	return v
}

func (m *Machine) summariseStores(field known.Symbol, t ir.Type) *value {
	stores := m.storesTo(field)
	if t.Scalar() {
		// Of a number, all that matters is whether it may be random or dictated.
		stores = slices.DeleteFunc(slices.Clone(stores), func(s summary.Store) bool {
			return !t.Numeric() || !s.Func.Effects.Has(known.Random|known.Callback)
		})
	}
	if len(stores) == 0 || len(stores) > maxStores || t == ir.Signature && token.IsExported(field.Base()) {
		return nil
	}
	var values []*value
	for _, store := range stores {
		var v *value
		end := m.evaluate(store.Func, func(at spot, stored *value) {
			if at.frame.caller.frame == nil && at.instr == store.Instr {
				v = stored
			}
		})
		if v == nil || end == nil {
			v = unknownOf(t, FromForeign)
		}
		values = append(values, v)
	}

	switch {
	case t.Scalar():
		return &value{origins: derive(t, values...).origins & (FromRandom | FromForeign)}
	case t == ir.Signature:
		if slices.ContainsFunc(values, func(v *value) bool { return v.kind != function || v.name != values[0].name }) {
			return nil
		}
		return values[0]
	}
	// Of several clients, the one that retries is the one to judge.
	for _, v := range values {
		if mayRetry(v) {
			return v
		}
	}
	if len(values) == 1 && values[0].bare().kind != unknown && !token.IsExported(field.Base()) {
		return values[0]
	}
	return nil
}

// mayRetry reports whether a settled value is a library's, or a client with a
// transport of the program's own.
func mayRetry(v *value) bool {
	var none state
	if v.kind == boxed && v.typ == ir.Client && !strings.HasPrefix(v.detail.Symbol.Pkg, "net/http") {
		return true
	}
	if transport := none.entry(v, "Transport"); transport != nil {
		return mayRetry(transport)
	}
	return isLibraryClient(v)
}
