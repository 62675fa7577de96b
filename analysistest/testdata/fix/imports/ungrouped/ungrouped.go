package ungrouped

import "errors"
import "time"

var ErrDown = errors.New("down")

func Retry(op func() error) error {
	for {
		err := op()
		if err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
}
