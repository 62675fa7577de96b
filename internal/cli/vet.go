package cli

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/atomicfs"
	"github.com/retrylint/retrylint/internal/driver"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/suite"
)

// describeFlags tells the go command which flags to pass on.
func (app *App) describeFlags() error {
	set := newFlagSet()
	new(selection).define(set)
	set.Bool("json", false, "emit JSON output")

	type description struct {
		Name  string
		Bool  bool
		Usage string
	}
	var descriptions []description
	set.VisitAll(func(f *flag.Flag) {
		_, isBool := f.Value.(interface{ IsBoolFlag() bool })
		descriptions = append(descriptions, description{f.Name, isBool, f.Usage})
	})
	return json.NewEncoder(app.Stdout).Encode(descriptions)
}

// describeVersion gives the go command the tool's part of its cache key, which
// has to stand for the settings, the baseline and the helper too. As the go
// command asks only once, this is also the place to reject any of them.
func (app *App) describeVersion(flags *loading) error {
	if err := driver.CheckToolchain(os.Getenv("GOVERSION")); err != nil {
		return err
	}
	survey, err := app.newSuite(flags).Survey(app.Dir)
	if err != nil {
		return err
	}
	name, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.Open(name)
	if err != nil {
		return err
	}
	defer binary.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, binary); err != nil {
		return err
	}
	return app.print(fmt.Sprintf("retrylint version devel buildID=%x%s\n", digest.Sum(nil), survey.FindingsKey))
}

// vet analyses the one package that a file from the go command describes. It
// returns only if it cannot begin.
func (app *App) vet(flags *checkFlags, cfgFile string) error {
	data, err := os.ReadFile(cfgFile)
	if err != nil {
		return err
	}
	var cfg unitchecker.Config
	if err := json.Unmarshal(data, &cfg); err != nil {
		return fmt.Errorf("%s: %w", cfgFile, err)
	}
	if cfgFile, err = guardCache(cfgFile, &cfg); err != nil {
		return err
	}
	// The process lives for one package.
	collectLess(800)

	s := app.newSuite(&flags.loading)
	var analyzers []*analysis.Analyzer
	switch {
	case cfg.VetxOnly:
		analyzers = append(analyzers, s.Facts)
	case flags.fix:
		analyzers = append(analyzers, vetFailures(s), vetFixer(s, &cfg, flags.diff))
	default:
		analyzers = append(analyzers, vetFailures(s))
		for _, name := range append(rule.All(), rule.BadIgnore) {
			analyzers = append(analyzers, vetRule(s, name))
		}
	}

	// The output flags can be set only through unitchecker's command line.
	os.Args = []string{"retrylint", fmt.Sprint("-json=", flags.format == formatJSON), fmt.Sprint("-c=", flags.context), cfgFile}
	unitchecker.Main(analyzers...)
	return nil
}

// vetRule reports a rule's findings under its name.
func vetRule(s *suite.Suite, name rule.Name) *analysis.Analyzer {
	return s.Reporter(string(name), func(pass *analysis.Pass) error {
		for _, shown := range s.Result(pass).Findings {
			if shown.Rule == name {
				pass.Report(shown.Diagnostic())
			}
		}
		return nil
	})
}

// vetFailures reports failures as diagnostics. After an analyzer's error, the
// go command would print no more of the package's findings.
func vetFailures(s *suite.Suite) *analysis.Analyzer {
	return s.Reporter("retrylint", func(pass *analysis.Pass) error {
		for _, failure := range s.Result(pass).Failures {
			pass.Report(failure.Diagnostic())
		}
		return nil
	})
}

// vetFixer applies the fixes in unitchecker's stead, which would change line
// endings, and would write nothing in a package where two fixes overlap.
func vetFixer(s *suite.Suite, cfg *unitchecker.Config, diff bool) *analysis.Analyzer {
	return s.Reporter("retryfix", func(pass *analysis.Pass) error {
		changes, err := unitChanges(s, pass)
		switch {
		case err != nil:
			return err
		case diff:
			for _, c := range changes {
				// unitchecker has pointed os.Stdout at the go command's file.
				if _, err := os.Stdout.WriteString(unified(c.Name, c)); err != nil {
					return err
				}
			}
			return nil
		case cfg.FixArchive == "":
			return atomicfs.Apply(changes)
		}
		return writeArchive(cfg.FixArchive, changes)
	})
}

func unitChanges(s *suite.Suite, pass *analysis.Pass) ([]atomicfs.Change, error) {
	sets, sizes := map[string]*edit.Set{}, map[string]int{}
	for _, shown := range s.Result(pass).Findings {
		if shown.Fix == nil || shown.NeedsInit {
			continue
		}
		file := pass.Fset.File(shown.At.Pos)
		if sets[file.Name()] == nil {
			sets[file.Name()], sizes[file.Name()] = &edit.Set{}, file.Size()
		}
		sets[file.Name()].Add(edit.FromFix(pass.Fset, shown.Fix)) // one that overlaps waits for the next run
	}
	var changes []atomicfs.Change
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		old, err := pass.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if len(old) != sizes[name] {
			return nil, fmt.Errorf("%s changed while retrylint was running", name)
		}
		fixed, err := sets[name].Apply(old, edit.ImportNames(pass.Pkg))
		if err != nil {
			return nil, fmt.Errorf("the fixes would break %s; please report this: %w", name, err)
		}
		changes = append(changes, atomicfs.Change{Name: name, Old: old, New: fixed})
	}
	return changes, nil
}

// writeArchive hands fixed files to the go command, which writes them once
// every package is analysed.
func writeArchive(name string, changes []atomicfs.Change) error {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, c := range changes {
		w, err := archive.Create(c.Name)
		if err != nil {
			return err
		}
		if _, err := w.Write(c.New); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(name, data.Bytes(), 0o666)
}
