package nocap

import (
	"math"
	"time"
)

func doubles(p Peer) error {
	delay := time.Second
	for range 50 {
		if p.Send("a") == nil {
			return nil
		}
		time.Sleep(delay + pause())
		delay *= 2
	}
	return errDown
}

func shifts(p Peer) error {
	for attempt := range 50 {
		if p.Send("a") == nil {
			return nil
		}
		time.Sleep(100 * time.Millisecond << attempt)
	}
	return errDown
}

func converts(p Peer) error {
	for attempt := range 50 {
		if p.Send("a") == nil {
			return nil
		}
		delay := time.Duration(1<<uint(attempt)) * time.Second
		time.Sleep(delay + pause())
	}
	return errDown
}

func power(p Peer) error {
	for attempt := range 50 {
		if p.Send("a") == nil {
			return nil
		}
		time.Sleep(time.Duration(math.Pow(2, float64(attempt))) * time.Second)
	}
	return errDown
}

func overflows(p Peer, base time.Duration) error {
	for attempt := range 50 {
		if p.Send("a") == nil {
			return nil
		}
		time.Sleep(min(base<<attempt, time.Hour) + pause())
	}
	return errDown
}

func startIsUnknown(p Peer, delay time.Duration) error {
	for range 50 { // unfixed: nocap
		if p.Send("a") == nil {
			return nil
		}
		time.Sleep(delay + pause())
		delay *= 2
	}
	return errDown
}

func countsSeconds(p Peer) error {
	seconds := time.Duration(1)
	for range 50 { // unfixed: nocap
		if p.Send("a") == nil {
			return nil
		}
		time.Sleep(seconds*time.Second + pause())
		seconds *= 2
	}
	return errDown
}

func minIsTaken(p Peer, min time.Duration) error {
	for attempt := range 50 { // unfixed: nocap
		if p.Send("a") == nil {
			return nil
		}
		time.Sleep(min + time.Second<<attempt + pause())
	}
	return errDown
}
