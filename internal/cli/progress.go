package cli

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retrylint/retrylint/internal/driver"
)

const (
	progressDelay = time.Second // a shorter run needs no reassurance
	progressPace  = 100 * time.Millisecond
)

// A progress is a line on the terminal that counts the packages done.
type progress struct {
	step atomic.Pointer[driver.Step]
	quit chan struct{}
	wg   sync.WaitGroup
}

func (app *App) startProgress() *progress {
	p := &progress{quit: make(chan struct{})}
	if !isTerminal(app.Stderr) {
		return p
	}
	p.wg.Go(func() {
		width := 0
		for wait := progressDelay; ; wait = progressPace {
			select {
			case <-p.quit:
				if width > 0 {
					fmt.Fprintf(app.Stderr, "\r%*s\r", width, "")
				}
				return
			case <-time.After(wait):
			}
			line := "listing packages"
			if step := p.step.Load(); step != nil {
				line = fmt.Sprintf("checked %d of %d packages", step.Done, step.Total)
			}
			width = max(width, len(line))
			fmt.Fprintf(app.Stderr, "\r%-*s", width, line)
		}
	})
	return p
}

// stop erases the line.
func (p *progress) stop() {
	close(p.quit)
	p.wg.Wait()
}

// understandsEscapes reports whether the terminal can show colour. Of those on
// Windows, the ones that can without being asked announce themselves.
func understandsEscapes() bool {
	if runtime.GOOS == "windows" && os.Getenv("WT_SESSION")+os.Getenv("TERM")+os.Getenv("TERM_PROGRAM") == "" {
		return false
	}
	return os.Getenv("TERM") != "dumb"
}
