package walk

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// cancelFunc names the function that cancels a context.
var cancelFunc = known.Symbol{Pkg: "context", Name: "CancelFunc"}

// callConfigured evaluates the functions that the user's configuration describes.
func (w *walker) callConfigured(c *call, s *state) ([]result, bool) {
	if len(w.waits)+len(w.jitter) == 0 {
		return nil, false
	}
	name := c.name.String()
	if !w.waits[name] && !w.jitter[name] {
		return nil, false
	}
	input := w.describe(s, ir.Duration, c.params()...)
	if w.jitter[name] {
		input.origins |= FromRandom
	}
	if w.waits[name] {
		w.wait(c.at, s, input, c.paramOfType(ir.Context) != nil)
	}
	return only(s, w.answer(c, s, input)), true
}

// callRole evaluates the functions whose meaning is known.
func (w *walker) callRole(c *call, s *state) ([]result, bool) {
	if c.name == cancelFunc {
		if s.ownTx != nil && s.ownTx.context == c.captured[0] {
			s.ownTx = nil // database/sql rolls back
		}
		return only(s, nothing), true
	}
	// An outer retry may tell an inner one, by the context, to make one attempt.
	if c.name == (known.Symbol{Pkg: "context", Name: "Context.Value"}) && slices.Contains(c.args[0].keys, contextKeyOf(c.args[1])) {
		return only(s, &value{kind: present, typ: ir.Interface, origins: FromShared}), true
	}
	role := known.RoleOf(c.name)
	var v *value
	switch role {
	case known.Exit:
		if c.body != nil || len(c.results) > 0 && c.name.Base() != "Fatal" {
			return nil, false
		}
		w.abort(s)
		return nil, true
	case known.Sleep:
		w.wait(c.at, s, c.args[0], false)
		v = nothing
	case known.After, known.Tick, known.NewTimer, known.NewTicker:
		v = w.newTimer(c, s, role)
	case known.ResetTimer:
		v = w.resetTimer(c, s)
	case known.Now:
		v = w.describe(s, c.results[0], c.args...).with(FromClock|s.renewed(), 0)
	case known.Background, known.WithCancel, known.WithTimeout, known.WithValue, known.ContextDone, known.ContextErr:
		v = w.context(c, s, role)
	case known.NewRequest, known.CloneRequest, known.RequestContext, known.SetEntry, known.GetEntry,
		known.MemoryReader, known.WrapReader, known.Rewind, known.Close:
		if c.body != nil {
			return nil, false
		}
		v = w.httpRole(c, s, role)
	case known.AtomicLoad, known.AtomicAdd, known.AtomicStore:
		v = w.atomic(c, s, role)
	case known.NoRole:
		return nil, false
	default:
		return w.errorRole(c, s, role)
	}
	return only(s, v), true
}

func (w *walker) errorRole(c *call, s *state, role known.Role) ([]result, bool) {
	var v *value
	switch args := c.args; role {
	case known.NewError:
		v = w.newError(c, s, args[0], nil)
	case known.Errorf:
		var wrapped []*value
		if known.Wraps(args[0].text) {
			wrapped = args[1].parts
		}
		v = w.newError(c, s, w.format(s, args[0], args[1]), wrapped)
		v.opaque = args[1].kind != list && args[1].kind != null
	case known.JoinErrors, known.WrapError:
		wrapped := args[:1]
		if role == known.JoinErrors {
			wrapped = args[0].parts
		}
		certain := slices.IndexFunc(wrapped, func(v *value) bool { truth, certain := v.truth(); return truth && certain })
		switch {
		case certain >= 0:
			v = w.newError(c, s, w.errorText(s, wrapped[certain]), wrapped)
		case args[0].kind != unknown && !slices.ContainsFunc(wrapped, func(v *value) bool { return v.kind != null }):
			v = nilValue
		default:
			v = w.describe(s, ir.Error, args[0])
		}
	case known.ErrorIs:
		return w.is(c, s, args[0], args[1]), true
	case known.ErrorAs:
		return w.as(s, args[0], args[1]), true
	case known.UnwrapError:
		v = args[0]
		if wrapped := w.unwrap(s, v); len(wrapped) > 0 {
			v = wrapped[0]
		}
	case known.ErrorText:
		v = w.errorText(s, args[0])
	case known.Sprintf:
		v = w.format(s, args[0], args[1])
	case known.SameText:
		v = args[0]
	case known.TextContains:
		return w.contains(s, args[0], args[1]), true
	case known.ListContains:
		if args[0].kind != list && args[0].kind != null {
			return nil, false
		}
		return w.anyOf(s, args[0].parts, func(s *state, element *value) []result {
			if args[1].kind == status {
				return w.byStatus(s, args[1], func(code *value) *value { return w.arithmetic(s, token.EQL, ir.Bool, code, element) })
			}
			return w.equals(s, args[1], element)
		}), true
	default:
		return nil, false
	}
	return only(s, v), true
}

// anyOf asks a question of each value until the answer may be yes.
func (w *walker) anyOf(s *state, values []*value, question func(*state, *value) []result) []result {
	if len(values) == 0 {
		return only(s, falseValue)
	}
	var results []result
	for _, r := range question(s, values[0]) {
		if truth, certain := r.value.truth(); certain && !truth {
			results = append(results, w.anyOf(r.state, values[1:], question)...)
		} else {
			results = append(results, r)
		}
	}
	return results
}

func (w *walker) context(c *call, s *state, role known.Role) *value {
	if role == known.Background {
		return &value{kind: present, typ: ir.Context}
	}
	parent := c.args[0]
	origins := parent.origins & (FromStop | FromClock | FromRenewed)
	if parent.kind != present && parent.kind != null {
		origins |= FromStop
	}
	ends := origins & (FromStop | FromClock)
	// Within the operation, a context is taken to be alive until something fails.
	if s.phase == first && !s.failed() && c.at.frame != w.watch.frame {
		ends = 0
	}
	switch role {
	case known.ContextDone:
		return &value{kind: present, typ: ir.Context, origins: ends}
	case known.ContextErr:
		switch {
		case s.cancelled && origins != 0:
			return &value{kind: present, typ: ir.Error, origins: origins}
		case ends == 0:
			return nilValue
		}
		return unknownOf(ir.Error, ends)
	case known.WithValue:
		ctx := &value{kind: present, typ: ir.Context, origins: origins, keys: parent.keys}
		if _, certain := c.args[2].truth(); certain && c.args[2].kind != null && contextKeyOf(c.args[1]) != "" {
			ctx.keys = appendNew(ctx.keys, contextKeyOf(c.args[1]))
		}
		return ctx
	case known.WithCancel:
		if s.phase == before {
			origins |= FromStop
		} else {
			origins |= FromRenewed // a watchdog may cancel the attempt
		}
	case known.WithTimeout:
		if s.phase == before {
			origins |= FromClock
		} else {
			origins |= FromRenewed
		}
	}
	ctx := &value{kind: present, typ: ir.Context, origins: origins, keys: parent.keys}
	return tupleOf(ctx, &value{kind: function, name: cancelFunc, detail: &ir.Detail{}, parts: []*value{ctx}})
}

// contextKeyOf names a context's key that is a struct type of its own.
func contextKeyOf(key *value) string {
	if key.kind != boxed || key.parts[0].kind != record {
		return ""
	}
	return key.detail.Symbol.String()
}

func (w *walker) atomic(c *call, s *state, role known.Role) *value {
	p := w.target(c.args[0])
	if role == known.AtomicStore {
		w.store(s, p, c.args[1])
		return nothing
	}
	v := w.load(s, p, c.results[0])
	if role == known.AtomicAdd {
		v = w.arithmetic(s, token.ADD, c.results[0], v, c.args[1])
		w.store(s, p, v)
	} else if v.counter == nil {
		// Another goroutine may have changed it.
		v = derive(c.results[0], v).with(FromShared, 0)
	}
	return v
}
