package resty

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/go-resty/resty/v2"
)

// The longest wait is two seconds unless it is raised.
func noRoom() *resty.Client {
	return resty.New().SetRetryCount(3).SetRetryWaitTime(5 * time.Second) // want nojitter
}

func equalBounds() *resty.Client {
	client := resty.New() // want nojitter
	client.SetRetryCount(3)
	client.SetRetryWaitTime(time.Second).SetRetryMaxWaitTime(time.Second)
	return client
}

func everyErrorStatus() *resty.Client {
	return resty.New().SetRetryCount(3).AddRetryAfterErrorCondition() // want retry4xx
}

func firstOfTwoConditions() *resty.Client {
	return resty.New().SetRetryCount(3). // want retry4xx
						AddRetryCondition(func(r *resty.Response, _ error) bool { return !r.IsSuccess() }).
						AddRetryCondition(func(_ *resty.Response, err error) bool { return err != nil })
}

type shop struct{ client *resty.Client }

func newShop(url string) *shop {
	return &shop{client: resty.New().SetBaseURL(url).SetRetryCount(3)}
}

func (s *shop) order(ctx context.Context, item string) (*resty.Response, error) {
	return s.client.R().SetContext(ctx).SetBody(item).Post("/orders") // want nonidempotent
}

func (s *shop) execute(item string) (*resty.Response, error) {
	return s.client.R().SetBody(item).Execute(http.MethodPatch, "/orders") // want nonidempotent
}

func ownLoop(client *resty.Client, url string) error {
	for range 3 { // want retry4xx
		resp, err := client.R().Get(url)
		if err == nil && !resp.IsError() {
			return nil
		}
		time.Sleep(rand.N(time.Second))
	}
	return errors.New("gave up")
}

func (s *shop) chain(item string) error {
	_, err := s.client.R().
		SetBody(item).
		Post("/orders") // want nonidempotent
	return err
}
