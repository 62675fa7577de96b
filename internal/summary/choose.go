package summary

import (
	"go/types"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A provenance says whose code a package is, and so how much of it other
// packages get to see into.
type provenance uint8

const (
	standard   provenance = iota // described by tables; nothing is exported
	thirdParty                   // effects, and the bodies of waits and error tests
	firstParty                   // effects, and every body that can matter
)

// Sizes are in identifiers.
const (
	// smallUnit holds any real predicate, delay formula or constructor.
	smallUnit = 250
	// smallTable holds any real list of delays, statuses or messages.
	smallTable = 100
)

// choose returns the units whose bodies a walk may need.
func (sc *scanner) choose(from provenance) map[*unit]bool {
	chosen := map[*unit]bool{}
	var add func(u *unit, depth int)
	add = func(u *unit, depth int) {
		chosen[u] = true
		for _, used := range u.uses {
			if depth > 0 && !chosen[used] && used.helps(from) {
				add(used, depth-1)
			}
		}
	}
	for _, u := range sc.units {
		if u.matters(from) {
			add(u, MaxDepth)
		}
	}
	return chosen
}

// MaxDepth is how many calls deep a walk follows.
const MaxDepth = 8

func (u *unit) matters(from provenance) bool {
	switch from {
	case firstParty:
		return u.effects|u.spawned != 0 && u.effects|u.spawned != known.Callback || u.configures || u.judges()
	case thirdParty:
		return u.objects[0].Exported() && !u.effects.Has(known.Remote|known.Stream) && u.size <= smallUnit &&
			(u.onlyWaits() || u.init == nil && u.judgesErrors())
	}
	return u.candidate
}

// onlyWaits reports whether u waits, and does no work but that of a callback.
func (u *unit) onlyWaits() bool {
	sig, ok := u.objects[0].Type().(*types.Signature)
	return u.effects.Has(known.Waits) && (!u.effects.Has(known.Opaque) || ok && tupleHas(sig.Params(), ir.Signature))
}

// helps reports whether a walk through a user of u would look into it.
func (u *unit) helps(from provenance) bool {
	if u.init != nil {
		return u.size <= smallTable || u.effects != 0 && from == firstParty
	}
	switch from {
	case firstParty:
		return u.size <= smallUnit
	case thirdParty:
		return u.size <= smallUnit && !u.effects.Has(known.Remote|known.Stream)
	}
	return u.effects.Has(known.Waits|known.Remote|known.Random) || u.size <= smallUnit && u.judgesErrors()
}

// judges reports whether u is small and may decide whether or when to retry.
func (u *unit) judges() bool {
	if u.init != nil {
		return u.size <= smallTable
	}
	results := u.objects[0].Type().(*types.Signature).Results()
	return u.size <= smallUnit &&
		(tupleHas(results, ir.Bool) || tupleHas(results, ir.Error) || tupleHas(results, ir.Duration) || u.judgesErrors())
}

// judgesErrors reports whether u is a function of an error or a response.
func (u *unit) judgesErrors() bool {
	sig := u.objects[0].Type().(*types.Signature)
	if sig.Results().Len() == 1 {
		// A logger takes an error too, and returns a field or an entry.
		result := sig.Results().At(0).Type()
		if classify(result) == ir.Struct || sig.Recv() != nil && classify(result) == ir.Pointer {
			return false
		}
	}
	return sig.Results().Len() > 0 && (tupleHas(sig.Params(), ir.Error) || tupleHas(sig.Params(), ir.Response))
}
