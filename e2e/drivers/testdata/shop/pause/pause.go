// Package pause holds a wait that only facts can reveal to its callers.
package pause

import "time"

// For waits for d.
func For(d time.Duration) { time.Sleep(d) }
