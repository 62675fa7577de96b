package cli

import (
	"context"

	"github.com/retrylint/retrylint/internal/lsp"
)

// serveEditor runs the language server on standard input and output.
func (app *App) serveEditor(ctx context.Context, args []string) (int, error) {
	set := newFlagSet()
	set.Bool("stdio", true, "") // some editors pass it to every server
	rest, err := parse(set, args)
	if err != nil {
		return 0, err
	}
	if err := noArguments("lsp", rest); err != nil {
		return 0, err
	}
	if err := lsp.Serve(ctx, app.Stdin, app.Stdout, release()); err != nil {
		return 0, err
	}
	return exitClean, nil
}
