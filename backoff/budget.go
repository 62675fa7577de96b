package backoff

import (
	"errors"
	"math"
	"sync"
	"time"
)

// ErrOverBudget matches, with [errors.Is], the error of a retry that its
// [Budget] refused. [ErrExhausted] matches too.
var ErrOverBudget = errors.New("retry budget spent")

const (
	defaultRatio = 0.1
	defaultFloor = 10

	budgetSeconds = 10 // long enough to span a retry's waits, short enough to forget a burst
)

// A Budget keeps retries to a fraction of recent calls, so that a failing
// dependency sees little more than its usual load. It counts over the last ten
// seconds and never refuses a first attempt.
//
// Give each dependency one Budget, and attach it with [Policy.WithBudget]. The
// zero value is ready and safe for concurrent use. Do not change or copy a
// Budget after its first use.
type Budget struct {
	// Ratio is the number of retries allowed for each call. The default is 0.1.
	Ratio float64
	// Floor is the number of retries allowed in ten seconds however few calls
	// there were. The default is 10; a negative value means none.
	Floor int

	mu      sync.Mutex
	epoch   time.Time
	second  int64 // since epoch, of the newest tally
	tallies [budgetSeconds]tally
}

type tally struct{ calls, retries int }

// Available returns how many retries the budget would allow now.
func (b *Budget) Available() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance()
	return b.available()
}

func (b *Budget) deposit() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance().calls++
}

func (b *Budget) withdraw() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	current := b.advance()
	if b.available() == 0 {
		return false
	}
	current.retries++
	return true
}

// advance forgets the seconds that have left the window, and returns the current one.
func (b *Budget) advance() *tally {
	if b.epoch.IsZero() {
		b.epoch = time.Now()
	}
	elapsed := int64(time.Since(b.epoch) / time.Second)
	for i := range min(elapsed-b.second, budgetSeconds) {
		b.tallies[(elapsed-i)%budgetSeconds] = tally{}
	}
	b.second = elapsed
	return &b.tallies[elapsed%budgetSeconds]
}

func (b *Budget) available() int {
	var total tally
	for _, t := range b.tallies {
		total.calls += t.calls
		total.retries += t.retries
	}
	ratio, floor := defaultRatio, defaultFloor
	if b.Ratio > 0 {
		ratio = min(b.Ratio, math.MaxInt32)
	}
	if b.Floor != 0 {
		floor = b.Floor
	}
	earned := int(min(ratio*float64(total.calls), math.MaxInt32))
	return max(max(earned, floor)-total.retries, 0)
}
