package single

import "time" // for the pause

func Retry(op func() error) error {
	for {
		err := op()
		if err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
}
