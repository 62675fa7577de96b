// Package tuned sets its client's backoff after the constructor has returned.
package tuned

import "github.com/hashicorp/go-retryablehttp"

type Shop struct{ client *retryablehttp.Client }

func New() *Shop { return &Shop{client: retryablehttp.NewClient()} }

func (s *Shop) SetBackoff(backoff retryablehttp.Backoff) { s.client.Backoff = backoff }
