package analysistest_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/cli"
	"github.com/retrylint/retrylint/internal/drivertest"
)

// A counted is a loop with %[1]d, %[2]d and %[3]d for its start, limit and step,
// and the same loop as code that counts its attempts.
type counted struct {
	source   string
	attempts func(start, limit, step int) int
}

var countedLoops = []counted{
	{"for i := %[1]d; i < %[2]d; i += %[3]d { ATTEMPT }", func(start, limit, step int) (n int) {
		for i := start; i < limit; i += step {
			n++
		}
		return n
	}},
	{"for i := %[2]d; i >= %[1]d; i -= %[3]d { ATTEMPT }", func(start, limit, step int) (n int) {
		for i := limit; i >= start; i -= step {
			n++
		}
		return n
	}},
	{"for i := %[1]d; ; i += %[3]d { ATTEMPT; if i > %[2]d { break } }", func(start, limit, step int) (n int) {
		for i := start; ; i += step {
			if n++; i > limit {
				return n
			}
		}
	}},
	{"i := %[1]d; again: ATTEMPT; if i += %[3]d; !(i >= %[2]d) { goto again }", func(start, limit, step int) (n int) {
		for i := start; ; {
			n++
			if i += step; i >= limit {
				return n
			}
		}
	}},
}

func TestAttemptsAreThoseOfARun(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	source := "package m\n\nimport \"time\"\n\n"
	var want []int
	for i := range 60 {
		loop, start, step := countedLoops[i%len(countedLoops)], random.IntN(3), 1+random.IntN(3)
		limit := start + 2*step + random.IntN(20)
		body := strings.Replace(fmt.Sprintf(loop.source, start, limit, step), "ATTEMPT", "if op() == nil { return }; time.Sleep(time.Second)", 1)
		source += fmt.Sprintf("func F%d(op func() error) { %s }\n", i, body)
		want = append(want, loop.attempts(start, limit, step))
	}
	dir := t.TempDir()
	drivertest.Write(t, dir, drivertest.Files{"go.mod": "module m\n\ngo 1.24\n", "m.go": source})

	var stdout, stderr strings.Builder
	app := &cli.App{Dir: dir, Stdout: &stdout, Stderr: &stderr}
	require.Zero(t, app.Run(t.Context(), []string{"sites", "-json", "./..."}), stderr.String())
	var inventory struct {
		Sites []struct{ Policy struct{ Attempts int } }
	}
	require.NoError(t, json.Unmarshal([]byte(stdout.String()), &inventory))
	var got []int
	for _, s := range inventory.Sites {
		got = append(got, s.Policy.Attempts)
	}
	assert.Equal(t, want, got)
}
