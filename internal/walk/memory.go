package walk

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A place is a variable, or a field or entry of one.
type place struct {
	id       int32
	parent   *place
	key      string
	children []*place

	// fresh is set if the walk saw the variable made, and so knows it starts zero.
	fresh bool
	born  phase
	// origins and vars are those of the pointer to a place that is not fresh.
	origins Origins
	vars    varSet
	// owner is the variable or the error type that the place belongs to.
	owner known.Symbol
	field *ir.Detail

	reassigned bool
	unseen     *value // what a place that is not fresh held before the walk
	settled    *value // what a constructor left in it
	timer      *timer
	tx         *Transaction
}

// The keys of places that the walk adds to objects. No field can have them.
const (
	anyKey     = "·any"     // entries whose key or index is unknown
	contentKey = "·content" // what an unseen function may have put in the object
	contextKey = "·context"
	delayKey   = "·delay"
	armedKey   = "·armed"
	madeKey    = "·made"
)

func (m *Machine) newPlace() *place {
	p := &place{id: int32(len(m.places))}
	m.places = append(m.places, p)
	return p
}

func (m *Machine) child(p *place, key string) *place {
	if c := p.lookup(key); c != nil {
		return c
	}
	c := m.newPlace()
	c.parent, c.key = p, key
	c.fresh, c.born, c.origins, c.vars, c.owner = p.fresh, p.born, p.origins, p.vars, p.owner
	p.children = append(p.children, c)
	return c
}

func (p *place) lookup(key string) *place {
	for _, c := range p.children {
		if c.key == key {
			return c
		}
	}
	return nil
}

func (m *Machine) global(name known.Symbol) *place {
	p := m.globals[name]
	if p == nil {
		p = m.newPlace()
		p.owner, p.origins = name, FromShared
		m.globals[name] = p
	}
	return p
}

// target returns the place that a pointer, map or unknown struct refers to.
func (m *Machine) target(v *value) *place {
	v = v.bare()
	if v.at != nil {
		return v.at
	}
	p := m.newPlace()
	p.origins, p.vars, p.born, p.owner = v.origins, v.vars, v.born, v.name
	if v.kind == unknown || v.kind == present {
		v.at = p
	}
	return p
}

// allocate returns the zeroed object that a call or instruction makes.
func (w *walker) allocate(s *state, at spot, key string) *place {
	id := allocation{at, s.phase, key}
	p := w.allocations[id]
	if p == nil {
		p = w.newPlace()
		p.fresh, p.born = true, s.phase
		w.allocations[id] = p
	} else {
		s.forget(p)
	}
	return p
}

type allocation struct {
	at    spot
	phase phase
	key   string
}

func pointerTo(p *place, t ir.Type) *value { return &value{kind: present, typ: t, at: p} }

// held returns what was stored in exactly this place, if anything.
func (s *state) held(p *place) *value {
	if p == nil {
		return nil
	}
	return cmp.Or(s.heap.get(p.id), p.settled)
}

// entry returns what was stored under a key of the object that v refers to.
func (s *state) entry(v *value, key string) *value {
	if v = v.bare(); v.kind == record {
		return v.field(key)
	}
	if v.at == nil {
		return nil
	}
	return s.held(v.at.lookup(key))
}

func (v *value) field(key string) *value {
	for i, k := range v.keys {
		if k == key {
			return v.parts[i]
		}
	}
	return nil
}

func (s *state) forget(p *place) {
	if i, ok := s.heap.find(p.id); ok {
		heap := s.ownHeap()
		*heap = append((*heap)[:i], (*heap)[i+1:]...)
	}
	for _, c := range p.children {
		s.forget(c)
	}
}

func (w *walker) store(s *state, p *place, v *value) {
	s.forget(p)
	if v.kind != record {
		s.ownHeap().set(p.id, v)
		return
	}
	if v.base != nil {
		s.ownHeap().set(p.id, v.base)
	}
	for i, key := range v.keys {
		w.store(s, w.child(p, key), v.parts[i])
	}
}

func (w *walker) set(s *state, p *place, key string, v *value) { w.store(s, w.child(p, key), v) }

// add joins a value to what a key of an object holds.
func (w *walker) add(s *state, p *place, key string, v *value) {
	if old := s.held(p.lookup(key)); old != nil {
		v = join(old, v)
	}
	s.ownHeap().set(w.child(p, key).id, v)
}

func (w *walker) load(s *state, p *place, t ir.Type) *value {
	if t != ir.Struct {
		v := w.content(s, p, t)
		if s.phase == first && w.watch.entry.get(p.id) == s.heap.get(p.id) {
			w.watch.read[p] = v
		}
		return v
	}
	r := w.snapshot(s, p)
	switch base := w.content(s, p, t); {
	case len(r.keys) == 0 && (base.kind != record || len(base.keys) > 0):
		return base
	case base.kind != record:
		r.base = base
	}
	return r
}

// snapshot returns the fields that were stored in a struct.
func (w *walker) snapshot(s *state, p *place) *value {
	r := &value{kind: record, name: p.owner}
	for _, c := range p.children {
		v := s.held(c)
		if len(c.children) > 0 {
			if nested := w.snapshot(s, c); len(nested.keys) > 0 {
				nested.base, v = v, nested
			}
		}
		if v != nil {
			r.keys, r.parts = append(r.keys, c.key), append(r.parts, v)
		}
	}
	return r
}

// content returns what a place holds, leaving aside stores to its fields.
func (w *walker) content(s *state, p *place, t ir.Type) *value {
	if v := s.held(p); v != nil {
		return v
	}
	if source := w.copiedFrom(s, p); source != nil {
		return w.unseen(source, t)
	}
	if p.fresh {
		return zeroOf(t)
	}
	return w.unseen(p, t)
}

// copiedFrom returns the counterpart of p in an unknown struct that was stored
// over it.
func (w *walker) copiedFrom(s *state, p *place) *place {
	if p.parent == nil {
		return nil
	}
	var holder *place
	if whole := s.held(p.parent); whole != nil {
		holder = w.target(whole)
	} else if holder = w.copiedFrom(s, p.parent); holder == nil {
		return nil
	}
	source := w.child(holder, p.key)
	source.field = p.field
	return source
}

// unseen returns the value of a place that the walk has not seen written.
func (w *walker) unseen(p *place, t ir.Type) *value {
	if p.unseen != nil {
		return p.unseen
	}
	origins := p.origins
	if !origins.Has(FromData | FromFailure) {
		origins |= FromShared
	}
	v := unknownOf(t, origins)
	v.vars, v.born, v.name = p.vars, p.born, p.owner
	if t == ir.Struct {
		v.at = p
	}
	if origins.Has(FromFailure) {
		v.text = p.key
	}
	p.unseen = v
	if assigned := w.assigned(p, v); assigned != nil {
		p.unseen = assigned
	}
	return p.unseen
}

// fieldOf returns a field of a struct value.
func (w *walker) fieldOf(v *value, field *ir.Detail, t ir.Type) *value {
	key := fieldKey(field)
	if v.kind == record {
		if part := v.field(key); part != nil {
			return part
		}
		if v = v.base; v == nil {
			return zeroOf(t)
		}
	}
	p := w.child(w.target(v), key)
	p.field = field
	return cmp.Or(p.settled, w.unseen(p, t))
}

// fieldKey returns the key of a field: its serialised name, or for a retry
// library's the setting that it holds.
func fieldKey(field *ir.Detail) string {
	if setting, ok := known.SettingOfField(field.Symbol); ok {
		return settingKey(setting)
	}
	if len(field.Names) > 0 {
		return field.Names[0]
	}
	return field.Symbol.Base()
}

// entryKey returns the key of a map entry or an element.
func entryKey(key *value) string {
	switch key = key.bare(); key.kind {
	case text:
		return key.text
	case number:
		return strconv.FormatFloat(key.num, 'f', -1, 64)
	}
	return anyKey
}

// A description is what can be told of a value and of all that it holds.
type description struct {
	origins Origins
	vars    varSet
	text    strings.Builder
	budget  int
}

// describe gathers the origins and the constant text of the values. They end
// up in whatever an unseen function, such as an encoder, makes of them.
func (w *walker) describe(s *state, t ir.Type, values ...*value) *value {
	d := description{budget: 64}
	for i, v := range values {
		if i > 0 && values[i-1].kind == text {
			w.describeEntry(s, &d, values[i-1].text, v) // as in WriteField(name, value)
		} else {
			w.describeValue(s, &d, v)
		}
	}
	return &value{typ: t, origins: d.origins, vars: d.vars, text: strings.TrimSpace(d.text.String()), born: s.phase}
}

func (w *walker) describeValue(s *state, d *description, v *value) {
	if d.budget--; d.budget < 0 || v.typ == ir.Context {
		return
	}
	d.origins |= v.origins
	d.vars |= v.vars
	d.write(v.text)
	switch v.kind {
	case status, failure:
		d.origins |= FromFailure
	case function:
		return
	case boxed:
		if !v.detail.IsError {
			d.write(strings.Join(v.detail.Names, " "))
		}
	}
	for i, part := range v.parts {
		if v.kind == record {
			w.describeEntry(s, d, v.keys[i], part)
		} else {
			w.describeValue(s, d, part)
		}
	}
	if v.base != nil {
		w.describeValue(s, d, v.base)
	}
	if v.at != nil && (v.at.fresh || v.at.born != before || v.origins == FromParam) {
		w.describePlace(s, d, v.at)
	}
}

func (w *walker) describePlace(s *state, d *description, p *place) {
	if v := s.held(p); v != nil {
		w.describeEntry(s, d, p.key, v)
	}
	for _, c := range p.children {
		w.describePlace(s, d, c)
	}
}

func (w *walker) describeEntry(s *state, d *description, key string, v *value) {
	if !strings.HasPrefix(key, "·") {
		d.write(key)
	}
	if !w.isKeyName(key) {
		w.describeValue(s, d, v)
		return
	}
	held := description{budget: 8}
	w.describeValue(s, &held, v)
	if held.origins.Has(fromAttempt) {
		d.origins |= fromFreshKey
	} else {
		d.origins |= fromKey
	}
}

func (d *description) write(text string) {
	if text != "" && d.text.Len() < maxText {
		d.text.WriteString(text)
		d.text.WriteByte(' ')
	}
}
