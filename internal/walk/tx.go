package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// callTx evaluates the functions that begin and end transactions.
func (w *walker) callTx(c *call, s *state) ([]result, bool) {
	if !c.effects.Has(known.Transacts) && c.dynamic == nil {
		return nil, false
	}
	tx := known.TxCallOf(c.name)
	if c.dynamic != nil && c.method && tx.Action == known.NoTx {
		// The program's own interface over a transaction.
		if name := c.name.Base(); name == "Rollback" || name == "Commit" {
			tx.Action = known.TxEnd
		}
	}
	switch tx.Action {
	case known.TxBegin:
		return w.begin(c, s), true
	case known.TxEnd:
		w.end(c, s)
		if c.name.Base() != "Commit" && c.name.Base() != "CommitTransaction" {
			return only(s, w.successResults(c, s, operation{input: &value{}}, nil)), true
		}
		return w.statement(c, s), true
	case known.TxRun:
		return w.runInTx(c, s, tx), true
	case known.TxSavepoint:
		s.marks |= Savepoint
		return only(s, c.args[0]), true
	}
	return nil, false
}

// statement performs a call that reaches the database, unless it is embedded.
func (w *walker) statement(c *call, s *state) []result {
	input := w.describe(s, ir.Void, c.args...)
	switch {
	case !c.effects.Has(known.Remote | known.Opaque):
		return only(s, w.successResults(c, s, operation{input: input}, nil))
	case !c.fallible():
		return only(s, w.answer(c, s, input.with(FromData|fromWork, 0)))
	}
	return w.operate(c, s, operation{class: Database, input: input, context: c.paramOfType(ir.Context)})
}

func (w *walker) begin(c *call, s *state) []result {
	if s.phase == second && s.ownTx != nil && !w.onTx(c) {
		s.heldTx = s.ownTx
	}
	if !c.fallible() && c.effects.Has(known.Remote) && c.returns(ir.Pointer) {
		return w.beginOnHandle(c, s)
	}
	results := w.statement(c, s)
	for _, r := range results {
		values := r.value.results()
		if len(values) > 0 && values[len(values)-1].kind == failure {
			continue
		}
		tx := w.open(c, r.state)
		handle := c.args[0] // some libraries open it on their session
		if len(values) > 0 && c.results[0] != ir.Error {
			handle = values[0]
		}
		w.target(handle).tx = tx
	}
	return results
}

// beginOnHandle is begin for a library that reports failure in its handle's Error.
func (w *walker) beginOnHandle(c *call, s *state) []result {
	fallible := *c
	fallible.results = []ir.Type{ir.Pointer, ir.Error}
	results := w.begin(&fallible, s)
	for i, r := range results {
		o := outcomeOf(r)
		w.set(r.state, w.target(o.first), "Error", o.err)
		results[i].value = o.first
	}
	return results
}

// onTx reports whether a call is given a transaction that is already open.
func (w *walker) onTx(c *call) bool {
	return slices.ContainsFunc(c.args, func(v *value) bool {
		v = v.bare()
		return v.typ == ir.Tx || v.at != nil && v.at.tx != nil && !c.fallibleOnly()
	})
}

// fallibleOnly reports whether a call returns an error and nothing else.
func (c *call) fallibleOnly() bool {
	return len(c.results) == 1 && c.fallible() && c.name.Base() != "Transaction"
}

// open notes the transaction that a call begins.
func (w *walker) open(c *call, s *state) *Transaction {
	key := allocation{at: c.at, phase: min(s.phase, first)}
	tx := w.transactions[key]
	if tx == nil {
		tx = &Transaction{Trail: w.trail(c.at), Own: s.phase != before, nested: w.onTx(c)}
		w.transactions[key] = tx
	}
	tx.context = c.paramOfType(ir.Context)
	switch {
	case tx.nested && s.phase != before:
		w.usesTx(c, s)
		s.marks |= Savepoint
	case tx.nested:
	case tx.Own:
		s.ownTx = tx
	default:
		s.outerTx = tx
	}
	return tx
}

// arrived returns the transaction that a caller began and passed in.
func (w *walker) arrived(at spot) *Transaction {
	key := allocation{at: at, key: "arrived"}
	if w.transactions[key] == nil {
		w.transactions[key] = &Transaction{Trail: w.trail(at), Arrived: true}
	}
	return w.transactions[key]
}

func (w *walker) end(c *call, s *state) {
	if len(c.args) > 0 {
		if p := c.args[0].bare().at; p != nil && p.tx != nil {
			s.close(p.tx)
			return
		}
	}
	if s.ownTx != nil {
		s.ownTx = nil
	} else {
		s.outerTx = nil
		s.marks |= endedTx
	}
}

func (s *state) close(tx *Transaction) {
	switch tx {
	case s.ownTx:
		s.ownTx = nil
	case s.outerTx:
		s.outerTx = nil
	}
}

// usesTx notes a statement on a transaction that the walk did not see begin: it
// came from a field or a context, and must be open to be of use.
func (w *walker) usesTx(c *call, s *state) {
	if s.phase != first || s.outerTx != nil || s.ownTx != nil || s.marks.Has(endedTx) {
		return
	}
	for _, arg := range c.args {
		if v := arg.bare(); v.typ == ir.Tx && v.born == before && v.vars == 0 && !v.origins.Has(FromData) && (v.at == nil || v.at.tx == nil) {
			s.outerTx = w.arrived(c.at)
			return
		}
	}
}

// runInTx evaluates a library's function that runs a callback in a transaction.
func (w *walker) runInTx(c *call, s *state, how known.TxCall) []result {
	i := slices.IndexFunc(c.args, func(v *value) bool { return v.kind == function })
	if s.phase == before || i < 0 || c.at.frame.depth >= w.maxDepth {
		return w.statement(c, s)
	}
	body := w.prog.Func(c.args[i].name)
	if body == nil {
		return w.statement(c, s)
	}
	tx := w.open(c, s)
	args := make([]*value, body.Params)
	for j := range args {
		args[j] = unknownOf(body.Instrs[j].Type, 0)
		args[j].born = s.phase
		w.target(args[j]).tx = tx
	}
	results := w.callValue(c.at, s, c.args[i], args[len(args)-body.Params+c.args[i].receivers():], nil)
	for j, r := range results {
		r.close(tx)
		values := r.value.results()
		if len(values) == 0 {
			continue
		}
		err := values[len(values)-1]
		if how.Retries && r.phase == first && r.failed() && r.subject.at.inLoop(c.at.frame, ir.NoLoop) && r.subject.Class == Database {
			w.innerRetry(r.state, c.at, Repeater{Policy: &Policy{Library: c.name.Short()}})
		}
		results[j].value = w.withError(c, r.state, err)
	}
	return results
}

// receivers returns 1 for a method value, which has its receiver bound.
func (v *value) receivers() int {
	if v.detail.Method {
		return 1
	}
	return 0
}

// withError returns unknown results for a call, but for its error.
func (w *walker) withError(c *call, s *state, err *value) *value {
	values := make([]*value, len(c.results))
	for i, t := range c.results {
		if values[i] = err; t != ir.Error {
			values[i] = unknownOf(t, FromData)
			values[i].born = s.phase
		}
	}
	return resultOf(values)
}
