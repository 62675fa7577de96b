package cli

import (
	"context"
	"slices"

	"github.com/retrylint/retrylint/internal/driver"
	"github.com/retrylint/retrylint/internal/inventory"
)

// sites lists the retries of some packages. It judges none, so finding them is
// no failure.
func (app *App) sites(ctx context.Context, args []string) (int, error) {
	var flags loading
	set := newFlagSet()
	flags.defineInput(set)
	boolFlag(set, "test", "list the sites of test files too", func(on bool) { flags.settings.Tests = &on })
	all := set.Bool("all", false, "list the look-alikes too, and why each is no retry")
	asJSON := set.Bool("json", false, "print JSON")
	patterns, err := parse(set, args)
	if err != nil {
		return 0, err
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	s, err := app.newSession(&flags, patterns)
	if err != nil {
		return 0, err
	}

	var entries []inventory.Entry
	var faults []driver.Fault
	err = flags.record(func() (err error) {
		faults, err = s.analyze(ctx, s.suite.Host(inventory.Analyzer), func(_ *driver.Program, pkg *driver.Package) {
			entries = append(entries, pkg.Result.([]inventory.Entry)...)
		})
		return err
	})
	if err != nil {
		return 0, err
	}
	if !*all {
		entries = slices.DeleteFunc(entries, inventory.Entry.IsLookAlike)
	}
	inventory.Sort(entries)

	found := outcome{problems: app.describe(faults)}
	if *asJSON {
		err = app.print(inventory.JSON(entries, found.problems, app.Dir))
	} else if len(entries) > 0 || len(faults) == 0 {
		err = app.print(inventory.Tables(entries, app.Dir))
	}
	app.noteProblems(found.problems)
	return found.status(), err
}
