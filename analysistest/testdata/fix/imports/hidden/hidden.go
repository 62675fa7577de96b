package hidden

import (
	"fmt"
	"time"
)

var Title = fmt.Sprint("retry")

func Retry(fmt string, backoff time.Duration, op func(string) error) error {
	for {
		err := op(fmt)
		if err == nil {
			return nil
		}
		time.Sleep(backoff)
	}
}
