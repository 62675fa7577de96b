package fixes_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A program is a build of testdata/shop.
type program string

var before, after program

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "retrylint-fixes")
	if err == nil {
		defer os.RemoveAll(dir)
		err = build(dir)
	}
	if err != nil {
		log.Panic(err)
	}
	m.Run()
}

func build(dir string) error {
	if err := os.CopyFS(dir, os.DirFS("testdata/shop")); err != nil {
		return err
	}
	// This module's requirements include the database driver.
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join("..", name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			return err
		}
	}
	goCommand := func(args ...string) error { return execute(dir, "go", args...) }
	const own = "github.com/retrylint/retrylint"
	if err := goCommand("mod", "edit", "-module=example.com/shop",
		"-droprequire="+own, "-dropreplace="+own, "-droprequire="+own+"/backoff", "-dropreplace="+own+"/backoff"); err != nil {
		return err
	}

	before, after = program(filepath.Join(dir, "before")), program(filepath.Join(dir, "after"))
	if err := goCommand("build", "-o", string(before), "."); err != nil {
		return err
	}
	linter := filepath.Join(dir, "retrylint")
	if err := execute("../..", "go", "build", "-o", linter, "./cmd/retrylint"); err != nil {
		return err
	}
	if err := execute(dir, linter, "-fix", "./client"); err != nil {
		return err
	}
	return goCommand("build", "-o", string(after), ".")
}

func execute(dir, name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

// run returns the errors that the function reported, one a line.
func (p program) run(t *testing.T, function string, urls ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), string(p), append([]string{function}, urls...)...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

// start leaves the function running until the test ends.
func (p program) start(t *testing.T, function, url string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), string(p), function, url)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it has been killed
}

// A server fails the first requests for each path, and records them all.
type server struct {
	url string

	mu   sync.Mutex
	seen map[string][]request
}

type request struct {
	at     time.Time
	header http.Header
	body   string
}

const always = -1

func newServer(t *testing.T, status, failures int) *server {
	s := &server{seen: map[string][]request{}}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.seen[r.URL.Path] = append(s.seen[r.URL.Path], request{time.Now(), r.Header, string(body)})
		if n := len(s.seen[r.URL.Path]); failures == always || n <= failures {
			w.WriteHeader(status)
			fmt.Fprint(w, "failure ", n)
		}
	}))
	t.Cleanup(listener.Close)
	s.url = listener.URL
	return s
}

func (s *server) requests(path string) []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen[path])
}

// gaps returns the time from each request to the next.
func (s *server) gaps(path string) (gaps []time.Duration) {
	requests := s.requests(path)
	for i := 1; i < len(requests); i++ {
		gaps = append(gaps, requests[i].at.Sub(requests[i-1].at))
	}
	return gaps
}

func (s *server) await(t *testing.T, requests int) {
	t.Helper()
	require.Eventually(t, func() bool { return len(s.requests("/")) >= requests }, time.Minute, 5*time.Millisecond)
}
