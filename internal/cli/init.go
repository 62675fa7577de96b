package cli

import (
	"context"
	"fmt"

	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/project"
)

// initHelper copies the helper into the current module or, at the top of a
// workspace, into each of its modules.
func (app *App) initHelper(_ context.Context, args []string) (int, error) {
	if err := noArguments("init", args); err != nil {
		return 0, err
	}
	roots, err := project.MainModules(app.Dir)
	if err != nil {
		return 0, err
	}
	if root := project.ModuleRoot(app.Dir); root != "" {
		roots = []string{root}
	}
	if len(roots) == 0 {
		return 0, fmt.Errorf("no go.mod in %s or any directory above it; run `retrylint init` inside a Go module", app.Dir)
	}
	for _, root := range roots {
		said, err := copyHelper(root)
		if err != nil {
			return 0, err
		}
		if err := app.print(said + "\n"); err != nil {
			return 0, err
		}
	}
	return exitClean, nil
}

// copyHelper brings the helper within a module's reach, and says what it did.
func copyHelper(root string) (string, error) {
	h, err := helper.Install(root)
	if err != nil {
		return "", err
	}
	switch h.State {
	case helper.Provided:
		return "Fixes will import " + h.Path + "; no copy is needed.", nil
	case helper.Current:
		return "The helper at " + h.Path + " is up to date.", nil
	case helper.Edited:
		return "The helper at " + h.Path + " has been edited, and was left alone. To replace it, delete it and run `retrylint init` again.", nil
	}
	return wroteHelper(h.Path, h.State), nil
}

func wroteHelper(path string, was helper.State) string {
	if was == helper.Outdated {
		return "Upgraded the helper at " + path + "."
	}
	return "Copied the helper to " + path + "; commit it with your code."
}

func noArguments(name string, args []string) error {
	rest, err := parse(newFlagSet(), args)
	if err == nil && len(rest) > 0 {
		return usagef("%s takes no arguments", name)
	}
	return err
}
