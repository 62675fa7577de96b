package backoff_test

import (
	"context"
	"crypto/rand"
	"flag"
	"image/color"
	"slices"
	"sync"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/retrylint/retrylint/backoff"
)

var plotFile = flag.String("plot", "", "draw TestHerd's result in this image `file`")

const (
	clients = 1000
	outage  = 10 * time.Second
	bucket  = 100 * time.Millisecond
	plotted = 30 * time.Second
)

// TestHerd has many clients meet an outage at the same instant.
func TestHerd(t *testing.T) {
	cryptotest.SetGlobalRandom(t, 1)
	jittered := herd(t)
	rand.Reader = midpoint{} // SetGlobalRandom restores the reader when the test ends.
	lockstep := herd(t)

	recovery := outage / bucket
	t.Logf("most retries in %v: %d without jitter, %d with", bucket, slices.Max(lockstep), slices.Max(jittered))
	t.Logf("after the outage: %d without jitter, %d with", slices.Max(lockstep[recovery:]), slices.Max(jittered[recovery:]))
	assert.Equal(t, clients, slices.Max(lockstep[recovery:]))
	assert.Less(t, slices.Max(jittered), clients/8)
	assert.Less(t, slices.Max(jittered[recovery:]), clients/20)

	if *plotFile != "" {
		draw(t, lockstep, jittered)
	}
}

// midpoint is a random source that always draws the middle of a range. The
// helper has no setting without jitter; this gives the same mean waits with none.
type midpoint struct{}

func (midpoint) Read(b []byte) (int, error) {
	clear(b)
	b[0] = 0x80
	return len(b), nil
}

// herd returns how many retries arrive in each bucket of time.
func herd(t *testing.T) []int {
	retries := make([]int, (outage+time.Minute)/bucket)
	synctest.Test(t, func(t *testing.T) {
		policy := backoff.Policy{Attempts: 20, Base: 2 * time.Second}
		start := time.Now()
		var mu sync.Mutex
		var wg sync.WaitGroup
		for range clients {
			wg.Go(func() {
				first := true
				assert.NoError(t, policy.Do(t.Context(), func(context.Context) error {
					mu.Lock()
					defer mu.Unlock()
					if !first {
						retries[time.Since(start)/bucket]++
					}
					first = false
					if time.Since(start) < outage {
						return errDown
					}
					return nil
				}))
			})
		}
		wg.Wait()
	})
	return retries
}

func draw(t *testing.T, lockstep, jittered []int) {
	p := plot.New()
	p.Title.Text = "1,000 clients fail together; the outage ends at 10 s"
	p.X.Label.Text = "seconds"
	p.Y.Label.Text = "retries per 100 ms"
	p.Legend.Top = true
	p.X.Tick.Marker = plot.ConstantTicks{{Value: 0, Label: "0"}, {Value: 10, Label: "10"}, {Value: 20, Label: "20"}, {Value: 30, Label: "30"}}
	p.X.Max = plotted.Seconds()
	for _, series := range []struct {
		name    string
		retries []int
		color   color.RGBA
	}{
		{"without jitter", lockstep, color.RGBA{R: 0xd5, G: 0x5e, A: 0xff}},
		{"with full jitter", jittered, color.RGBA{G: 0x72, B: 0xb2, A: 0xff}},
	} {
		points := make(plotter.XYs, plotted/bucket)
		for i := range points {
			points[i] = plotter.XY{X: float64(i) * bucket.Seconds(), Y: float64(series.retries[i])}
		}
		line, err := plotter.NewLine(points)
		require.NoError(t, err)
		line.StepStyle, line.Color = plotter.PostStep, series.color
		p.Add(line)
		p.Legend.Add(series.name, line)
	}
	require.NoError(t, p.Save(20*vg.Centimeter, 9*vg.Centimeter, *plotFile))
}
