package analysistest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/cli"
	"github.com/retrylint/retrylint/internal/drivertest"
)

// Capping a recursion moves its body, and a finding in it, to a new function.
func TestMovedFindingIsNotCountedAsFixed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	drivertest.Write(t, dir, drivertest.Files{"go.mod": "module m\n\ngo 1.24\n", "m.go": `package m

import (
	"math/rand/v2"
	"net/http"
	"time"
)

func Order(url string) error {
	resp, err := http.Post(url, "text/plain", nil)
	if err != nil {
		time.Sleep(rand.N(time.Second))
		return Order(url)
	}
	return resp.Body.Close()
}
`})
	var stdout, stderr strings.Builder
	app := &cli.App{Dir: dir, Stdout: &stdout, Stderr: &stderr}
	assert.Equal(t, 3, app.Run(t.Context(), []string{"-fix", "./..."}))
	assert.Equal(t, "Fixed 1 finding in 1 file: 1 unbounded.\n1 finding left to fix by hand: 1 nonidempotent.\n", stderr.String())
}
