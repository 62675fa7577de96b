package sibling

import "time"

func Retry(op func() error) error {
	for {
		err := op()
		if err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
}
