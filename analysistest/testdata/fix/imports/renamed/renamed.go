package renamed

import (
	format "fmt"
	backoff "strings"
	"time"
)

var Title = format.Sprint(backoff.ToUpper("retry"))

func Retry(op func() error) error {
	for {
		err := op()
		if err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
}
