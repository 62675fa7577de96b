package editors

import (
	"context"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "google.golang.org/grpc" // for testdata/grpc, which go mod tidy does not see

	"github.com/retrylint/retrylint/internal/lsp"
	"github.com/retrylint/retrylint/internal/lsp/lsptest"
	"github.com/retrylint/retrylint/internal/lsp/protocol"
)

var fileFlag = flag.String("file", "testdata/grpc/client.go", "the Go file to edit, which must have a finding; it is not saved")

// A session is a new server with the file open and checked.
type session struct {
	*lsptest.Editor
	tb   testing.TB
	file string
	// The file's lines and findings, as first seen.
	lines    []string
	findings []protocol.Diagnostic
	edits    int
}

func openFile(tb testing.TB) *session {
	file, err := filepath.Abs(*fileFlag)
	require.NoError(tb, err)
	serve := func(ctx context.Context, in io.Reader, out io.Writer) error { return lsp.Serve(ctx, in, out, "") }
	s := &session{Editor: lsptest.Start(tb, serve, lsptest.Modern()), tb: tb, file: file}
	s.Open(file)
	s.lines, s.findings = strings.SplitAfter(s.Text(file), "\n"), s.Diagnostics(file)
	require.NotEmpty(tb, s.findings, "the server logged %q", s.Logged())
	require.Equal(tb, protocol.Warning, s.findings[0].Severity, s.findings[0].Message)
	return s
}

// edit changes the line of a finding, so that only a whole new check can bring
// the finding back. With hurry, a save cuts short the pause after typing.
func (s *session) edit(hurry bool) {
	s.edits++
	lines, at := slices.Clone(s.lines), s.findings[0].Range.Start.Line
	lines[at] = fmt.Sprintf("/* %d */%s", s.edits, lines[at])
	s.Replace(s.file, s.Text(s.file), strings.Join(lines, ""))
	if hurry {
		s.Send("textDocument/didSave", protocol.TextDocumentParams{TextDocument: protocol.TextDocument{URI: protocol.FileURI(s.file)}})
	}
	findings := s.Diagnostics(s.file)
	require.Len(s.tb, findings, len(s.findings), "the server logged %q", s.Logged())
	require.Equal(s.tb, s.findings[0].Message, findings[0].Message)
}

// BenchmarkEdit times diagnostics after an edit against those after opening.
func BenchmarkEdit(b *testing.B) {
	for _, event := range []string{"typing", "saving"} {
		b.Run(event, func(b *testing.B) {
			start := time.Now()
			s := openFile(b)
			firstLoad := time.Since(start)
			for b.Loop() {
				s.edit(event == "saving")
			}
			b.ReportMetric(firstLoad.Seconds(), "s/first-load")
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/firstLoad.Seconds(), "edit/first-load")
		})
	}
}

func TestMemoryStaysFlatOver500Edits(t *testing.T) {
	s := openFile(t)
	s.edit(true)
	before := liveHeap()
	for range 500 {
		s.edit(true)
	}
	after := liveHeap()
	t.Logf("live heap: %.2f MB before, %.2f MB after", before/1e6, after/1e6)
	// Keeping so much as the text of each edit would exceed this.
	assert.Less(t, after-before, 500*float64(len(s.Text(s.file))))
}

func liveHeap() float64 {
	// What a cleanup releases takes a further collection to go.
	for range 3 {
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
