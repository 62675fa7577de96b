package lsp_test

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/cli"
	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/lsp/lsptest"
)

const hasty = `package p

func Deliver(peer interface{ Send() error }) (err error) {
	for attempt := 0; attempt < 5; attempt++ {
		if err = peer.Send(); err == nil {
			break
		}
	}
	return err
}
`

func TestServerAgreesWithTheCommand(t *testing.T) {
	t.Parallel()
	dir := drivertest.Module(t, drivertest.Files{"p.go": hasty})
	run := func(args ...string) string {
		var out strings.Builder
		(&cli.App{Dir: dir, Stdout: &out, Stderr: &out}).Run(t.Context(), args)
		return out.String()
	}
	editor := lsptest.Start(t, func(ctx context.Context, in io.Reader, out io.Writer) error {
		if status := (&cli.App{Stdin: in, Stdout: out, Stderr: io.Discard}).Run(ctx, []string{"lsp", "--stdio"}); status != 0 {
			return fmt.Errorf("exit status %d", status)
		}
		return nil
	}, lsptest.Modern())

	file := filepath.Join(dir, "p.go")
	editor.Open(file)
	diagnostics := editor.Diagnostics(file)
	require.Len(t, diagnostics, 1)
	at := diagnostics[0].Range.Start
	assert.Contains(t, run("./..."), fmt.Sprintf("p.go:%d:%d: %s", at.Line+1, at.Character+1, diagnostics[0].Message))

	run("baseline")
	editor.Save(file)
	assert.Empty(t, editor.Diagnostics(file))

	require.NoError(t, editor.Call(t.Context(), "shutdown", nil, nil))
	editor.Send("exit", nil)
	assert.NoError(t, editor.Wait())
}
