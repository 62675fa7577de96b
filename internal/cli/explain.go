package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/ruledoc"
	"github.com/retrylint/retrylint/internal/suite"
)

func ruleDoc(name rule.Name) ruledoc.Doc { return ruledoc.Parse(name, suite.Explain(name)) }

func ruleDocs() []ruledoc.Doc {
	var docs []ruledoc.Doc
	for _, name := range append(rule.All(), rule.BadIgnore) {
		docs = append(docs, ruleDoc(name))
	}
	return docs
}

// explain lists the rules, or prints the documentation of one.
func (app *App) explain(_ context.Context, args []string) (int, error) {
	names, err := parse(newFlagSet(), args)
	switch {
	case err != nil:
		return 0, err
	case len(names) == 0:
		return exitClean, app.print(ruleList())
	case len(names) > 1:
		return 0, usagef("explain takes one rule")
	}
	name := rule.Name(names[0])
	if !name.Known() && name != rule.BadIgnore {
		return 0, fmt.Errorf("unknown rule %q\n\n%s", name, strings.TrimSpace(ruleList()))
	}
	text := ruleDoc(name).Text()
	if name.IsStrict() {
		text += "\nOff by default: turn it on with -strict, or under `rules` in .retrylint.yaml.\n"
	}
	if name.Known() {
		text += fmt.Sprintf("\nTo accept one finding, write above it: //retrylint:ignore %s REASON\n", name)
	}
	return exitClean, app.print(text)
}

func ruleList() string {
	var out strings.Builder
	section := func(title string, names []rule.Name) {
		fmt.Fprintln(&out, title)
		for _, name := range names {
			fmt.Fprintf(&out, "  %-14s %s\n", name, ruleDoc(name).Summary)
		}
	}
	section("On by default:", append(rule.Default(), rule.BadIgnore))
	section("\nAdded by -strict:", rule.Strict())
	return out.String()
}

func (app *App) help(ctx context.Context, args []string) (int, error) {
	switch {
	case len(args) == 0 || commandNamed(args[0]) != nil:
		return exitClean, app.print(usage)
	case args[0] == "flags":
		var text strings.Builder
		set := newFlagSet()
		new(checkFlags).define(set)
		set.SetOutput(&text)
		set.PrintDefaults()
		return exitClean, app.print(text.String())
	}
	return app.explain(ctx, args)
}

// releaseVersion is set by the linker in a release.
var releaseVersion string

func release() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

func (app *App) version(_ context.Context, args []string) (int, error) {
	if err := noArguments("version", args); err != nil {
		return 0, err
	}
	return exitClean, app.print(fmt.Sprintf("retrylint %s (%s %s/%s, helper version %d)\n",
		release(), runtime.Version(), runtime.GOOS, runtime.GOARCH, helper.Version()))
}
