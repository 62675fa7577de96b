package main

import (
	"math/rand/v2"
	"time"
)

// pause waits for about d. retrylint sees the wait and its jitter from the callers.
func pause(d time.Duration) { time.Sleep(d/2 + rand.N(d)) }
