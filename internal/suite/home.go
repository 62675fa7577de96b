package suite

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"sync"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/report"
)

// A home reads, when first asked, the files that a module's packages share.
type home struct {
	config   func() (*config.Config, error)
	helper   func() (*helper.Helper, error)
	baseline func() (*baseline.Baseline, error)
}

func (s *Suite) home(place project.Home) *home {
	s.mu.Lock()
	defer s.mu.Unlock()
	if h := s.homes[place]; h != nil {
		return h
	}
	h := &home{}
	h.config = sync.OnceValues(func() (*config.Config, error) {
		return config.Load(place, s.options.ConfigFile, s.options.Settings)
	})
	h.helper = fromConfig(h, helper.Of)
	h.baseline = fromConfig(h, func(cfg *config.Config) (*baseline.Baseline, error) {
		base, err := report.LoadBaseline(cfg)
		if err == nil && s.options.NoBaseline {
			base.Entries = nil
		}
		return base, err
	})
	s.homes[place] = h
	return h
}

func fromConfig[T any](h *home, load func(*config.Config) (*T, error)) func() (*T, error) {
	return sync.OnceValues(func() (*T, error) {
		cfg, err := h.config()
		if err != nil {
			return nil, err
		}
		return load(cfg)
	})
}

// A Survey describes the inputs, other than Go source, of a run in a directory.
type Survey struct {
	// Tests says whether any module has its test files checked.
	Tests bool
	// FactsKey changes whenever facts may change, and FindingsKey whenever
	// findings or fixes may. Hosts' caches know nothing of these inputs.
	FactsKey, FindingsKey string
}

// Survey reads the settings of every main module, so that a fault in them is
// reported once and before any work is done.
func (s *Suite) Survey(dir string) (Survey, error) {
	roots, err := project.MainModules(dir)
	if err != nil {
		return Survey{}, err
	}
	places := []project.Home{{Dir: dir}}
	if len(roots) > 0 {
		places = nil
		for _, root := range roots {
			places = append(places, project.Home{Dir: root, IsModule: true})
		}
	}
	var survey Survey
	facts, findings := sha256.New(), sha256.New()
	for _, place := range places {
		h := s.home(place)
		cfg, err := h.config()
		if err != nil {
			return Survey{}, err
		}
		base, err := h.baseline()
		if err != nil {
			return Survey{}, err
		}
		reach, err := h.helper()
		if err != nil {
			return Survey{}, err
		}
		survey.Tests = survey.Tests || cfg.Tests
		if cfg.File != "" {
			text, err := os.ReadFile(cfg.File)
			if err != nil {
				return Survey{}, err
			}
			fmt.Fprintf(facts, "%q %q\n", cfg.File, text)
		}
		if len(base.Entries) > 0 {
			fmt.Fprintf(findings, "%q %q\n", base.Path, base.Entries)
		}
		fmt.Fprintln(findings, reach.Key())
	}
	survey.FactsKey = hex.EncodeToString(facts.Sum(nil)[:12])
	fmt.Fprintln(findings, survey.FactsKey)
	survey.FindingsKey = hex.EncodeToString(findings.Sum(nil)[:12])
	return survey, nil
}
