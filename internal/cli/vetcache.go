package cli

import (
	"encoding/json"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/driver"
)

// guardCache keeps Go 1.26 from losing findings. It returns the name of the
// unit's description, which it rewrites if need be.
//
// That release caches the vetting of a package under one key, whether it asked
// for findings or, the package being a dependency, only for facts. So after
// `go vet ./app`, `go vet ./dep` replays a run that reported nothing.
//
// The go command caches a run only if it can read the facts file, and hands
// that file's name to importers regardless. Making it a directory, with the
// facts inside, therefore keeps the run out of the cache. Importers must then
// stay out too, since their keys lack the digest of those facts.
func guardCache(cfgFile string, cfg *unitchecker.Config) (string, error) {
	const inner = "facts"
	if driver.Release(os.Getenv("GOVERSION")) != "go1.26" || cfg.VetxOutput == "" {
		return cfgFile, nil
	}
	uncached := cfg.VetxOnly && mayBeVettedAsIs(cfg)
	for path, facts := range cfg.PackageVetx {
		if info, err := os.Stat(facts); err == nil && info.IsDir() {
			cfg.PackageVetx[path], uncached = filepath.Join(facts, inner), true
		}
	}
	if !uncached {
		return cfgFile, nil
	}
	if err := os.Mkdir(cfg.VetxOutput, 0o777); err != nil {
		return "", err
	}
	cfg.VetxOutput = filepath.Join(cfg.VetxOutput, inner)
	data, err := json.Marshal(cfg)
	if err != nil {
		return "", err
	}
	rewritten := filepath.Join(filepath.Dir(cfgFile), "retrylint.cfg")
	return rewritten, os.WriteFile(rewritten, data, 0o666)
}

// mayBeVettedAsIs reports whether a later go vet may want the findings of this
// very unit: a package of the user's that has no tests of its own. One that has
// is vetted together with them, under another key.
func mayBeVettedAsIs(cfg *unitchecker.Config) bool {
	if cfg.ModulePath == "" || cfg.ModuleVersion != "" {
		return false
	}
	entries, _ := os.ReadDir(cfg.Dir) // if in doubt, the answer is yes
	for _, entry := range entries {
		name := filepath.Join(cfg.Dir, entry.Name())
		hidden := strings.HasPrefix(entry.Name(), "_") || strings.HasPrefix(entry.Name(), ".")
		if hidden || !strings.HasSuffix(name, "_test.go") || slices.Contains(cfg.IgnoredFiles, name) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly)
		if err == nil && !strings.HasSuffix(file.Name.Name, "_test") {
			return false
		}
	}
	return true
}
