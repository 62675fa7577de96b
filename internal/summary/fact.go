package summary

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"sync"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A fact carries the summaries that an importer of a package may need: the
// package's own, then those that its bodies and its API lead to. Drivers pass
// package facts on to direct importers only.
type fact struct{ Packages []*summary }

func (*fact) AFact() {}

func (f *fact) String() string { return fmt.Sprintf("summaries of %d packages", len(f.Packages)) }

// A summary is what other packages see of one package.
type summary struct {
	Path string
	// Needs lists the packages that the bodies and the API lead to.
	Needs []string
	// Transports is set when the package has an HTTP client that may retry.
	Transports bool
	Effects    *lazy[[]effectsEntry]
	Funcs      *lazy[[]*ir.Func]

	indexEffects, indexFuncs sync.Once
	effects                  map[string]known.Effects
	funcs                    *Package
}

// An effectsEntry stands in for a map entry, as gob orders maps at random and
// drivers hash facts.
type effectsEntry struct {
	Name    string
	Effects known.Effects
}

func (s *summary) effectsOf(name string) known.Effects {
	s.indexEffects.Do(func() {
		entries := s.Effects.get()
		s.effects = make(map[string]known.Effects, len(entries))
		for _, entry := range entries {
			s.effects[entry.Name] = entry.Effects
		}
	})
	return s.effects[name]
}

func (s *summary) bodies() *Package {
	s.indexFuncs.Do(func() { s.funcs = newPackage(s.Funcs.get()) })
	return s.funcs
}

// A lazy value is decoded only if it is used, and is encoded at most once.
// Most summaries that a package receives, it merely passes on.
type lazy[T any] struct {
	mu      sync.Mutex
	value   *T
	encoded []byte
}

func lazyOf[T any](value T) *lazy[T] { return &lazy[T]{value: &value} }

func (l *lazy[T]) get() T {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.value == nil {
		l.value = new(T)
		if err := gob.NewDecoder(bytes.NewReader(l.encoded)).Decode(l.value); err != nil {
			// This very binary encoded it.
			panic(fmt.Errorf("decoding a summary: %w", err))
		}
	}
	return *l.value
}

func (l *lazy[T]) GobEncode() ([]byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.encoded == nil {
		var buf bytes.Buffer
		if err := gob.NewEncoder(&buf).Encode(*l.value); err != nil {
			return nil, err
		}
		l.encoded = buf.Bytes()
	}
	return l.encoded, nil
}

func (l *lazy[T]) GobDecode(data []byte) error {
	l.encoded = bytes.Clone(data)
	return nil
}
