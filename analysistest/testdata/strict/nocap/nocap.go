package nocap

import (
	"errors"
	"math"
	"math/rand"
	"time"

	"example.com/strict/peer"
)

var errDown = errors.New("down")

func doubles(p peer.Peer) error {
	delay := time.Second
	for { // want `the delay grows with no ceiling`
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(delay)
		delay *= 2
	}
}

func shifts(p peer.Peer) error {
	for attempt := range 20 { // want `no ceiling`
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return errDown
}

func jittered(p peer.Peer) error {
	for attempt := range 100 { // want `no ceiling`
		if p.Put("a") == nil {
			return nil
		}
		if d := time.Second << attempt; d > 0 {
			time.Sleep(time.Duration(rand.Int63n(int64(d))))
		}
	}
	return errDown
}

func lateCeiling(p peer.Peer) error {
	for attempt := range 100 { // want `overflows before its ceiling`
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(min(time.Second<<attempt, time.Minute))
	}
	return errDown
}

func lateCeilingOnPower(p peer.Peer) error {
	for attempt := range 100 { // want `overflows`
		if p.Put("a") == nil {
			return nil
		}
		d := time.Duration(math.Pow(2, float64(attempt))) * time.Second
		if d > time.Minute {
			d = time.Minute
		}
		time.Sleep(d)
	}
	return errDown
}

func smallCap(p peer.Peer) error {
	for attempt := range 5 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return errDown
}

func capIsASetting(p peer.Peer, most int) error {
	for attempt := range most {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return errDown
}

func ceiling(p peer.Peer) error {
	delay := time.Second
	for range 100 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(delay)
		delay = min(2*delay, time.Minute)
	}
	return errDown
}

func stopsDoubling(p peer.Peer) error {
	delay := time.Second
	for range 100 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(delay)
		if delay < time.Minute {
			delay *= 2
		}
	}
	return errDown
}

func ceilingInTime(p peer.Peer) error {
	for attempt := range 20 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(min(time.Second<<attempt, time.Minute))
	}
	return errDown
}

func limitedExponent(p peer.Peer) error {
	for attempt := range 100 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second << min(attempt, 6))
	}
	return errDown
}

func limitedByTest(p peer.Peer) error {
	for attempt := range 100 {
		if p.Put("a") == nil {
			return nil
		}
		if attempt > 6 {
			time.Sleep(time.Minute)
			continue
		}
		time.Sleep(time.Second << attempt)
	}
	return errDown
}

func ceilingAsFloat(p peer.Peer) error {
	for attempt := range 100 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Duration(math.Min(math.Pow(2, float64(attempt)), 60)) * time.Second)
	}
	return errDown
}

func testsForOverflow(p peer.Peer) error {
	for attempt := range 100 {
		if p.Put("a") == nil {
			return nil
		}
		d := time.Second << attempt
		if d <= 0 || d > time.Minute {
			d = time.Minute
		}
		time.Sleep(d)
	}
	return errDown
}

func linear(p peer.Peer) error {
	for attempt := range 100 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Duration(attempt) * time.Second)
	}
	return errDown
}

func times(n int, op func() error) error {
	for attempt := range n {
		if op() == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return errDown
}

func many(p peer.Peer) error {
	return times(50, func() error { return p.Put("a") }) // want `no ceiling`
}

func few(p peer.Peer) error {
	return times(3, func() error { return p.Put("a") })
}

func doublesSeconds(p peer.Peer) {
	s := 1
	for p.Put("a") != nil { // want `no ceiling`
		time.Sleep(time.Duration(s) * time.Second)
		s *= 2
	}
}

func growsByHalf(p peer.Peer) {
	d := time.Second
	for p.Put("a") != nil { // want `no ceiling`
		time.Sleep(d)
		d = time.Duration(float64(d) * 1.5)
	}
}

func limitsSeconds(p peer.Peer) {
	s := 1
	for p.Put("a") != nil {
		time.Sleep(time.Duration(s) * time.Second)
		if s < 60 {
			s *= 2
		}
	}
}

func wrapsRound(p peer.Peer) {
	for i := 0; p.Put("a") != nil; i++ {
		time.Sleep(time.Second << (i % 6))
	}
}

func startsAgain(p peer.Peer) {
	for i := 0; p.Put("a") != nil; i++ {
		if i == 6 {
			i = 0
		}
		time.Sleep(time.Second << i)
	}
}

func stopsAtAValue(p peer.Peer) {
	d := time.Second
	for p.Put("a") != nil {
		time.Sleep(d)
		if d != 64*time.Second {
			d *= 2
		}
	}
}

func scalesALinearDelay(p peer.Peer) {
	d := time.Second
	for p.Put("a") != nil {
		time.Sleep(time.Duration(float64(d) * (0.5 + rand.Float64())))
		d += time.Second
	}
}

func countsInDurations(p peer.Peer) {
	for i := time.Duration(1); p.Put("a") != nil; i++ {
		time.Sleep(i * time.Second)
	}
}

func quadratic(p peer.Peer) {
	for i := 0; p.Put("a") != nil; i++ {
		time.Sleep(time.Duration(math.Pow(float64(i), 2)) * time.Millisecond)
	}
}

func twoCeilings(p peer.Peer, a, b time.Duration) {
	d := time.Second
	for p.Put("a") != nil {
		time.Sleep(d)
		d = min(d*2, a, b)
	}
}

func delayIsTheCap(p peer.Peer) error {
	for d := time.Second; d < time.Hour; d *= 2 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(d)
	}
	return errDown
}
