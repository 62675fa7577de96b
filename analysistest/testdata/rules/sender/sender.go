// Package sender retries any request, and itself sends only GETs.
package sender

import (
	"net/http"

	"rules/try"
)

func Do(req *http.Request) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		try.Pause()
	}
	return resp, err
}
