package lsp

import (
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/lsp/lsptest"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
)

// lockstep has a nojitter finding.
const lockstep = `package p

import "time"

type Peer interface{ Send() error }

func Deliver(peer Peer) error {
	var err error
	for attempt := 0; attempt < 5; attempt++ {
		if err = peer.Send(); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
`

// header is the part of lockstep that is underlined.
const header = "for attempt := 0; attempt < 5; attempt++ {"

// endless, added to lockstep, has an unbounded and a nojitter finding.
const endless = `
func Insist(peer Peer) error {
	for {
		err := peer.Send()
		if err == nil {
			return nil
		}
		time.Sleep(time.Minute)
	}
}
`

// never is a pause after which no test is still running.
const never = time.Hour

var wholeFile = protocol.Range{End: protocol.Position{Line: 1000}}

func serveWith(pause time.Duration) lsptest.Server {
	return func(ctx context.Context, in io.Reader, out io.Writer) error {
		return newServer("v1.2.3", nil, pause).serve(ctx, in, out)
	}
}

// open starts a server on a new module, and opens its p.go.
func open(t *testing.T, files drivertest.Files) (editor *lsptest.Editor, file string) {
	t.Parallel()
	file = filepath.Join(drivertest.Module(t, files), "p.go")
	editor = lsptest.Start(t, serveWith(0), lsptest.Modern())
	editor.Open(file)
	return editor, file
}

// change writes files behind the editor's back, and reports that as a watcher would.
func change(t *testing.T, editor *lsptest.Editor, dir string, files drivertest.Files) {
	drivertest.Write(t, dir, files)
	editor.Send("workspace/didChangeWatchedFiles", struct{}{})
}

func codes(diagnostics []protocol.Diagnostic) (codes []string) {
	for _, d := range diagnostics {
		codes = append(codes, d.Code)
	}
	return codes
}

func titles(actions []protocol.CodeAction) (titles []string) {
	for _, action := range actions {
		titles = append(titles, action.Title)
	}
	return titles
}

func titled(t *testing.T, actions []protocol.CodeAction, prefix string) protocol.CodeAction {
	t.Helper()
	for _, action := range actions {
		if strings.HasPrefix(action.Title, prefix) {
			return action
		}
	}
	require.FailNow(t, "no action begins with "+prefix, "%q", titles(actions))
	return protocol.CodeAction{}
}

func requireBuilds(t *testing.T, dir string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", "build", "./...")
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
}

func requireCode(t *testing.T, code int64, err error) {
	t.Helper()
	var refusal *jsonrpc2.Error
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, code, refusal.Code, refusal.Message)
}
