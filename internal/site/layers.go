package site

import (
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// maxLayers keeps a cycle of calls from being followed for ever.
const maxLayers = 8

func (f *finder) nested(t *table) *Nested {
	var n *Nested
	for _, p := range t.rounds {
		if p.Inner == nil || p.Inner.Repeater == t.repeater && !t.isCall() || refreshesCredentials(p) || isJudgedElsewhere(p) {
			continue
		}
		layers := f.layers(p.Inner, maxLayers)
		switch {
		case len(layers) == 0:
		case n == nil:
			n = &Nested{Rounds: []*walk.Path{p}, Layers: layers}
		default:
			if n.Rounds = append(n.Rounds, p); len(layers) > len(n.Layers) {
				n.Layers = layers
			}
		}
	}
	return n
}

// refreshesCredentials reports whether a round follows a refusal that new
// credentials mend.
func refreshesCredentials(p *walk.Path) bool {
	return p.Statuses != 0 && p.Statuses&^known.StatusesOf(401, 403, 407) == 0
}

// layers describes an inner retry, and those beneath it.
func (f *finder) layers(inner *walk.Layer, depth int) []Layer {
	t := f.tableOfLayer(inner)
	if t == nil || t.kind != Retry || depth == 0 {
		if policy := inner.Repeater.Policy; t == nil && policy != nil {
			return []Layer{{Name: policy.Library, Pos: inner.Trail.End(), Attempts: policy.Attempts}}
		}
		return nil
	}
	layer := Layer{Name: f.nameOf(t.holder().Symbol), Pos: inner.Trail.End(), Attempts: t.rounds.attempts()}
	if policy := inner.Repeater.Policy; policy != nil && (len(inner.Calls) == 1 || t.holder().Parent != "") {
		layer.Name = policy.Library // its caller has no name but the outer site's
	}
	if t.holder().Symbol.Pkg == f.prog.Path {
		layer.Pos, _ = t.header()
	}
	for _, p := range t.rounds {
		if p.Inner != nil && !refreshesCredentials(p) {
			return append([]Layer{layer}, f.layers(p.Inner, depth-1)...)
		}
	}
	return []Layer{layer}
}

// tableOfLayer returns the table of the site that is handed an inner retry's
// operation.
func (f *finder) tableOfLayer(inner *walk.Layer) *table {
	var t *table
	if inner.Repeater.Policy == nil {
		if t = f.repeater(inner.Repeater); t == nil || !t.wraps() {
			return t
		}
	} else if libraryPart(inner.Calls[0]) != known.Runs {
		return nil // a client, which has nothing beneath it
	}
	for _, step := range inner.Calls {
		for _, outer := range f.call(step) {
			if t = outer; !t.wraps() {
				return t
			}
		}
	}
	return t
}
