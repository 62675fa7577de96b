package site

import (
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// reason says in a few words what gave a site its kind. It names the evidence
// that it finds in the table, and otherwise what the kind means.
func (t *table) reason(kind Kind) string {
	switch {
	case kind != t.kind:
		return "a wrapper has the kind of its callers"
	case kind == Unknown:
		return "it is too large to follow, or is never reached"
	case kind == Local:
		return t.whyLocal()
	case len(t.paths) == 0:
		return "no failure in it was seen to lead to another attempt"
	case kind == Retry:
		return "a failure of " + t.subject() + " leads to another attempt, and success leaves"
	case kind == Supervise && t.paths.any(isBrokenSession):
		return "it runs a connection until it breaks, then opens another"
	case kind == Supervise:
		return "it goes on after success too, and treats a failure of " + t.subject() + " differently"
	case kind == Poll:
		return t.whyPoll()
	case kind == Iterate:
		return t.whyIterate()
	case len(t.rounds) == 0:
		return "it goes round after " + t.subject() + " succeeds, and not after a failure"
	}
	return "it keeps the same pace whether " + t.subject() + " fails or succeeds"
}

// subject names the operation that the table is chiefly about.
func (t *table) subject() string {
	for _, r := range []rows{t.rounds, t.goesOn} {
		if len(r) > 0 {
			return r[0].Operation.Name
		}
	}
	return t.paths[0].Operation.Name
}

func (t *table) whyLocal() string {
	switch {
	case len(t.paths) == 0:
		return "no call in it was seen to reach another machine"
	case len(t.rounds) == 0 && t.paths.any(func(p *walk.Path) bool { return p.Again && attemptsOf(p) == 1 }):
		return "it makes only one attempt"
	case len(t.rounds) == 0:
		return t.subject() + " is never called a second time"
	case t.rounds.all(func(p *walk.Path) bool { return p.Named.Cause == known.Interrupted }):
		return "it repeats only an interrupted system call"
	case t.seen.Spawns:
		return "it deals with a child process"
	}
	return t.subject() + " stays on this machine"
}

func (t *table) whyPoll() string {
	failsOnly := func(holds func(*walk.Path) bool) bool { return len(t.rounds) > 0 && t.rounds.all(holds) }
	switch {
	case t.goesOn.any(awaitsState):
		return "it goes round until the answer of " + t.subject() + " changes"
	case failsOnly(func(p *walk.Path) bool { return p.Named.Cause == known.Absent }):
		return "it repeats only " + t.rounds[0].Named.Name + ", which means not yet"
	case failsOnly(meansNotYet) && t.rounds[0].Named.Name != "":
		return "it repeats only " + t.rounds[0].Named.Name + " and keeps no count, so that is taken to mean not yet"
	case failsOnly(func(p *walk.Path) bool { return p.Operation.Loopback }):
		return "it waits for a server on this machine"
	case failsOnly(func(p *walk.Path) bool { return p.Operation.Probe }):
		return "it only checks that " + t.subject() + " succeeds, and drops the result"
	}
	return "a failure of " + t.subject() + " only means that a state has not yet arrived"
}

func (t *table) whyIterate() string {
	again := t.paths.where(func(p *walk.Path) bool { return p.Again })
	switch {
	case len(t.rounds) > 0 && len(t.goesOn) == 0 && t.failsOver():
		return "a failure of " + t.subject() + " moves on to another target"
	case again.any(func(p *walk.Path) bool { return p.Input.Has(walk.FromItem) }):
		return "each round gives " + t.subject() + " another item"
	case again.any(func(p *walk.Path) bool { return p.Operation.Iterates || p.Operation.Class == walk.Read }):
		return "each round takes the next thing from " + t.subject()
	case again.any(func(p *walk.Path) bool { return p.NewInput }):
		return "the arguments of " + t.subject() + " change from round to round"
	}
	return "success does not end it, so each round is other work"
}
