package walk

import (
	"cmp"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

func (w *walker) httpRole(c *call, s *state, role known.Role) *value {
	args := c.args
	switch role {
	case known.NewRequest:
		var ctx *value
		if len(args) == 4 {
			ctx, args = args[0], args[1:]
		}
		return tupleOf(w.newRequest(c, s, ctx, args[0], args[1], args[2]), nilValue)
	case known.CloneRequest:
		p := w.allocate(s, c.at, "")
		w.store(s, p, w.load(s, w.target(args[0]), ir.Struct))
		w.set(s, p, contextKey, args[1])
		return pointerTo(p, ir.Request)
	case known.RequestContext:
		return cmp.Or(s.entry(args[0], contextKey), unknownOf(ir.Context, 0))
	case known.SetEntry:
		w.update(s, args[0], args[1], args[2])
		return nothing
	case known.GetEntry:
		if known.IsRetryAfter(args[1].text) {
			s.marks |= ReadRetryAfter
		}
		if p := args[0].at; p != nil && p.fresh && args[1].kind == text && p.lookup(anyKey) == nil && c.results[0] == ir.String {
			return w.headerValue(s, p, args[1].text)
		}
		return derive(c.results[0], args[0])
	case known.MemoryReader:
		p := w.allocate(s, c.at, "")
		w.set(s, p, contentKey, args[0])
		w.set(s, p, madeKey, trueValue)
		return pointerTo(p, ir.Reader)
	case known.WrapReader:
		v := derive(ir.Reader, args[0])
		v.at = w.target(args[0])
		return &value{kind: boxed, typ: ir.Reader, parts: []*value{v}, detail: &ir.Detail{}}
	case known.Rewind:
		s.marks |= Rewound
	case known.Close:
		w.closed(c, s)
	}
	return w.answer(c, s, &value{})
}

func (w *walker) headerValue(s *state, header *place, name string) *value {
	for _, entry := range header.children {
		if v := s.held(entry); v != nil && strings.EqualFold(entry.key, name) {
			if v.kind == unknown { // it was set, so it is not empty
				return &value{kind: text, text: gap, origins: v.origins}
			}
			return v
		}
	}
	return textValue("")
}

// isGetBody reports whether an operand is the function that makes a request's
// body anew.
func isGetBody(fn *ir.Func, r ir.Ref) bool {
	if r < 0 || fn.Instrs[r].Op != ir.Load || fn.Instrs[r].Args[0] < 0 {
		return false
	}
	field := &fn.Instrs[fn.Instrs[r].Args[0]]
	return field.Op == ir.FieldAddr && fn.Detail(field).Symbol == known.Symbol{Pkg: "net/http", Name: "Request.GetBody"}
}

func (w *walker) closed(c *call, s *state) {
	if len(c.args) > 0 && c.args[0].bare().origins.Has(FromData) {
		s.marks |= ClosedBody
	}
}

func (w *walker) newRequest(c *call, s *state, ctx, method, url, body *value) *value {
	p := w.allocate(s, c.at, "")
	w.made[p] = c.at
	w.set(s, p, madeKey, pointerTo(p, ir.Pointer))
	w.set(s, p, "Method", method)
	w.set(s, p, "URL", &value{kind: present, origins: url.origins, vars: url.vars, text: url.pattern()})
	w.set(s, p, "Header", pointerTo(w.allocate(s, c.at, "Header"), ir.Map))
	w.set(s, p, "Body", body)
	w.set(s, p, contextKey, cmp.Or(ctx, &value{kind: present, typ: ir.Context}))
	switch {
	case s.entry(body, madeKey) != nil:
		w.set(s, p, "GetBody", &value{kind: present, typ: ir.Signature})
	case body.kind == unknown:
		w.set(s, p, "GetBody", unknownOf(ir.Signature, FromParam))
	}
	return pointerTo(p, ir.Request)
}

func (w *walker) response(c *call, s *state, origins Origins, subject *Operation) *value {
	p := w.allocate(s, c.at, "response")
	p.fresh, p.origins = false, origins
	if subject != nil {
		w.set(s, p, "StatusCode", &value{kind: status, op: subject})
		w.set(s, p, "Status", &value{typ: ir.String, origins: FromFailure, text: statusMark})
	} else {
		w.set(s, p, "StatusCode", unknownOf(ir.Int, 0))
	}
	w.set(s, p, "Body", &value{kind: present, typ: ir.Reader, origins: origins, born: s.phase})
	return &value{kind: present, typ: ir.Response, at: p, origins: origins}
}

// callSend evaluates the functions of net/http that send a request. A client's
// transport is followed if it is known, as it may retry.
func (w *walker) callSend(c *call, s *state) ([]result, bool) {
	send, ok := known.SendOf(c.name)
	if !ok {
		return nil, false
	}
	request := w.requestOf(c, s, send)
	var client *value
	if c.name.Owner() == "Client" {
		client = c.args[0]
		transport := w.load(s, w.child(w.target(client), "Transport"), ir.Client)
		if results, ok := w.roundTrip(c, s, transport, request); ok {
			return results, true
		}
	} else if c.dynamic != nil {
		if results, ok := w.roundTrip(c, s, c.dynamic, request); ok {
			return results, true
		}
	}
	op := w.sending(s, client, request)
	op.standard = c.dynamic == nil
	if op.request.Untimed && c.method && client == nil {
		op.request.Untimed = false // a transport is its client's to limit
	}
	return w.operate(c, s, op), true
}

func (w *walker) requestOf(c *call, s *state, send known.Send) *value {
	args := c.params()
	if send.Method == "" {
		return args[0]
	}
	body := nilValue
	if send.Body >= 0 {
		body = args[send.Body]
	}
	return w.newRequest(c, s, nil, textValue(send.Method), args[send.URL], body)
}

func (w *walker) roundTrip(c *call, s *state, transport, request *value) ([]result, bool) {
	if policy := w.policyOf(c.at, s, transport); policy != nil {
		return w.sendWithPolicy(c, s, policy, request), true
	}
	if transport.kind != boxed {
		return nil, false
	}
	name := transport.detail.Symbol.Member("RoundTrip")
	body := w.prog.Func(name)
	if body == nil || c.at.frame.depth >= w.maxDepth || c.at.frame.fn == body {
		return nil, false
	}
	return w.call(&call{
		at: c.at, name: name, body: body, effects: body.Effects, results: c.results, method: true,
		args: []*value{transport.bare(), request},
	}, s), true
}

// sending describes the operation of sending a request, with a client if one
// is known.
func (w *walker) sending(s *state, client, request *value) operation {
	p := w.target(request)
	field := func(key string, t ir.Type) *value { return w.load(s, w.child(p, key), t) }
	method, url, header, body := field("Method", ir.String), field("URL", ir.Pointer), field("Header", ir.Map), field("Body", ir.Reader)
	ctx := cmp.Or(s.entry(request, contextKey), unknownOf(ir.Context, 0))

	r := &Request{URL: url.pattern()}
	if made := s.entry(request, madeKey); made != nil && made.at != nil {
		r.Made = w.trail(w.made[made.at])
	}
	if method.kind == text {
		r.Method = cmp.Or(strings.ToUpper(method.text), "GET")
	}
	inHeader, inBody, inURL := w.describe(s, ir.Void, header), w.describe(s, ir.Void, body), w.describe(s, ir.Void, url)
	input := derive(ir.Void, inHeader, inBody, inURL, request)
	switch added := s.entry(header, anyKey); {
	case input.origins.Has(fromKey):
		r.Key = StableKey
	case input.origins.Has(fromFreshKey):
		r.Key = FreshKey
	case known.MentionsKey(inBody.text), known.MentionsKey(r.URL):
		r.Key = StableKey
	case header.at == nil || !header.at.fresh, s.entry(request, contentKey) != nil, s.entry(header, contentKey) != nil,
		added != nil && mayHoldKey(added, inBody):
		r.Key = MaybeKey
	}
	r.Harmless = known.IsHarmlessPost(r.URL, inHeader.text, inBody.text) || w.cfg.HarmlessPost(r.URL)
	r.Untimed = w.untimed(s, client)

	op := operation{class: HTTP, input: input, context: ctx, request: r}
	// The body of a request that was made elsewhere may be empty, or rewindable.
	if r.Made != nil || s.entry(request, madeKey) != nil {
		if b := body.bare(); body.typ == ir.Reader && b.kind != null && (!b.isGlobal() || b.name.Pkg != "net/http") {
			op.body = w.target(body)
		}
	}
	return op
}

// mayHoldKey reports whether headers with unknown names may be particular to one
// request. Those that a client adds to every body that it is given are not.
func mayHoldKey(headers, body *value) bool {
	ofClient := headers.origins.Has(fromReceiver) && body.origins.Has(FromParam) && !body.origins.Has(fromReceiver)
	return headers.origins.Has(FromForeign) || headers.origins.Has(FromParam) && !ofClient
}

// untimed reports whether a client certainly has no time limit. A nil one is
// net/http's default.
func (w *walker) untimed(s *state, client *value) bool {
	if client == nil || client.name == (known.Symbol{Pkg: "net/http", Name: "DefaultClient"}) {
		return true
	}
	p := client.at
	return p != nil && p.fresh && s.held(p) == nil && s.entry(client, "Timeout") == nil && s.entry(client, "Transport") == nil
}
