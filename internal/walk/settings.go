package walk

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A library's policies, options and clients are all one kind of object: it has
// madeKey, and a key for each setting that it gives.

const (
	// unsureKey marks an object that was made from settings that are not known.
	unsureKey = "·unsure"
	// keptKey marks one that outlives what the walk has seen of it.
	keptKey = "·kept"
	// headersKey marks one that adds headers whose names are not known.
	headersKey = "·headers"
)

var settingKeys = func() (keys [known.SettingCount]string) {
	for i := range keys {
		keys[i] = "·" + strconv.Itoa(i)
	}
	return keys
}()

func settingKey(s known.Setting) string { return settingKeys[s] }

// givenAt returns the value of a setting, with the instruction that gives it.
func givenAt(at spot, v *value) *value {
	c := *v
	c.given = &Step{at.frame.fn, at.instr}
	return &c
}

func (w *walker) newSettings(at spot, s *state, name known.Symbol) *place {
	p := w.allocate(s, at, "settings")
	w.set(s, p, madeKey, givenAt(at, &value{kind: present, name: name}))
	return p
}

// configureLiteral gives a new variable of a library's type its zero settings.
func (w *walker) configureLiteral(at spot, s *state, p *place, typ known.Symbol) {
	if row, ok := known.RowOf(typ); ok && row.Does == known.Sets && at.frame.fn.Detail(at.instruction()).Types[0] == ir.Struct {
		w.set(s, p, madeKey, givenAt(at, &value{kind: present, name: typ}))
		for _, a := range row.Sets {
			w.apply(at, s, p, a, nil)
		}
	}
}

// preset returns the settings that a library's variable holds.
func (w *walker) preset(name known.Symbol) *value {
	row, ok := known.RowOf(name)
	if !ok {
		return nil
	}
	r := &value{kind: record, keys: []string{madeKey}, parts: []*value{{kind: present, name: name}}}
	for _, a := range row.Sets {
		r.keys, r.parts = append(r.keys, settingKey(a.Setting)), append(r.parts, numberValue(a.Value))
	}
	return r
}

func (w *walker) apply(at spot, s *state, p *place, a known.Assign, args []*value) {
	v, slot := numberValue(a.Value), w.child(p, settingKey(a.Setting))
	switch {
	case a.Arg >= len(args): // an older version, with fewer parameters
		return
	case a.Arg >= 0 && args[a.Arg].kind == number:
		v.num += args[a.Arg].num
	case a.Arg >= 0:
		v = args[a.Arg]
	}
	if v = givenAt(at, v); a.Appends {
		v = &value{kind: list, parts: append(slices.Clip(alternatives(s.held(slot))), v)}
	}
	s.ownHeap().set(slot.id, v)
}

// alternatives returns the elements of a setting that may be a list.
func alternatives(v *value) []*value {
	switch {
	case v == nil, v.kind == null:
		return nil
	case v.kind == list:
		return v.parts
	}
	return []*value{v}
}

// configure gives p the settings of a call: its row's constants, then those that
// its arguments hold, then those that they are.
func (w *walker) configure(c *call, s *state, row known.Row, p *place) {
	params := c.params()
	for _, a := range row.Sets {
		if a.Arg < 0 {
			w.apply(c.at, s, p, a, nil)
		}
	}
	for i, arg := range params {
		taken := slices.ContainsFunc(row.Sets, func(a known.Assign) bool { return a.Arg == i }) || row.Does == known.Runs && i == row.Op
		isZero := arg.kind == record && len(arg.keys) == 0 && arg.base == nil && row.Does != known.Runs
		if !taken && !isZero && !w.inherit(s, p, arg) && c.mayPassSettings(i) {
			w.set(s, p, unsureKey, trueValue)
		}
	}
	for _, a := range row.Sets {
		if a.Arg >= 0 {
			w.apply(c.at, s, p, a, params)
		}
	}
}

// mayPassSettings reports whether an argument has the type of a policy, or of a
// list of options.
func (c *call) mayPassSettings(param int) bool {
	args := c.at.instruction().Args
	i := len(args) - len(c.params()) + param
	return i < 0 || slices.Contains([]ir.Type{ir.Interface, ir.Struct, ir.Slice}, c.at.frame.fn.TypeOf(args[i]))
}

// inherit copies into p the settings that a value holds, and reports whether it
// could read them all.
func (w *walker) inherit(s *state, p *place, from *value) bool {
	if from.kind == list || from.kind == null {
		read := true
		for _, part := range from.parts {
			read = w.inherit(s, p, part) && read
		}
		return read
	}
	object := w.settingsIn(s, from)
	if object == nil {
		return false
	}
	for setting, v := range w.settingsOf(s, object) {
		if v != nil {
			s.ownHeap().set(w.child(p, settingKeys[setting]).id, v)
		}
	}
	for _, key := range []string{unsureKey, headersKey} {
		if s.entry(object, key) != nil {
			w.set(s, p, key, trueValue)
		}
	}
	if content := w.otherContent(s, object); content != nil {
		w.add(s, p, contentKey, content)
	}
	return true
}

// derivedSettings returns a new object with the settings of a call's receiver.
func (w *walker) derivedSettings(c *call, s *state) *place {
	p := w.newSettings(c.at, s, c.name)
	if c.method && !w.inherit(s, p, c.args[0]) {
		w.set(s, p, unsureKey, trueValue)
	}
	return p
}

// settingsIn returns the object that a value is or points to, or nil if that is
// not a library's or may have been overwritten.
func (w *walker) settingsIn(s *state, v *value) *value {
	if v = v.bare(); v.kind == present && v.at != nil && v.at.field != nil && s.entry(v, madeKey) == nil {
		// The address of a field or a variable. Its own value must not be cached as
		// a struct's unless it is one.
		if known.LibraryOf(v.at.field.Symbol.Pkg) == nil && (v.at.field.Followed || v.at.parent == nil) {
			v = w.load(s, v.at, ir.Struct)
		}
	}
	made := s.entry(v, madeKey)
	if made == nil || known.LibraryOf(made.name.Pkg) == nil || v.base != nil || s.held(v.at) != nil {
		return nil
	}
	return v
}

// settingsOf returns what an object gives each setting. Where it is kept for
// later, one that it leaves at its default may be set by other code.
func (w *walker) settingsOf(s *state, object *value) (values [known.SettingCount]*value) {
	made := s.entry(object, madeKey)
	kept := object.kind == record || s.entry(object, keptKey) != nil || object.at.lookup(madeKey).settled != nil
	for i := range values {
		v := s.entry(object, settingKeys[i])
		isDefault := v == nil || v.given == nil || made.given != nil && *v.given == *made.given
		if kept && isDefault && w.isSetFromAfar(made, known.Setting(i)) {
			v = unknownOf(ir.Void, FromForeign)
		}
		values[i] = v
	}
	return values
}

// isSetFromAfar reports whether the program assigns a setting of some object that
// it did not make on the spot.
func (w *walker) isSetFromAfar(made *value, setting known.Setting) bool {
	packages := []string{w.prog.Path}
	if made.given != nil {
		packages = appendNew(packages, made.given.Func.Symbol.Pkg)
	}
	for _, field := range known.LibraryOf(made.name.Pkg).FieldsOf(setting) {
		for _, pkg := range packages {
			for _, store := range w.prog.Package(pkg).Stores(field) {
				fn := store.Func
				if !makes(fn, fn.Instrs[fn.Instrs[store.Instr].Args[0]].Args[0]) {
					return true
				}
			}
		}
	}
	return false
}

// makes reports whether an operand is a new variable, or what a library returned.
func makes(fn *ir.Func, object ir.Ref) bool {
	if object < 0 {
		return false
	}
	in := &fn.Instrs[object]
	return in.Op == ir.Alloc || in.Op == ir.Call && known.LibraryOf(fn.Detail(in).Symbol.Pkg) != nil
}

// otherContent returns what was put in an object beside its settings, such as a
// request's headers, or nil.
func (w *walker) otherContent(s *state, object *value) *value {
	content, header := s.entry(object, contentKey), s.entry(object, "Header")
	if header == nil {
		return content
	}
	return w.describe(s, ir.Void, header, cmp.Or(content, nilValue))
}

// joinOptions returns the longer of two lists of options if it only adds to the
// other, or nil. What an added option holds is unknown after the merge.
func joinOptions(v, w *value) *value {
	if len(v.parts) < len(w.parts) {
		v, w = w, v
	}
	if v.kind != list || w.kind != list && w.kind != null || len(v.parts) == 0 ||
		known.LibraryOf(v.parts[0].bare().name.Pkg) == nil || !slices.EqualFunc(v.parts[:len(w.parts)], w.parts, (*value).equal) {
		return nil
	}
	return v
}

// isLibraryClient reports whether a settled value is a client that a library
// built, as opposed to a policy or an option.
func isLibraryClient(v *value) bool {
	var none state
	made := none.entry(v, madeKey)
	if made == nil {
		return false
	}
	row, _ := known.RowOf(made.name)
	return row.Does == known.Builds || none.entry(v, settingKey(known.Nested)) != nil
}
