// Package remote holds the operations that the other packages retry.
package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

// Store is a service that the analysis cannot see into.
type Store interface {
	Put(ctx context.Context, key string) error
	Get(ctx context.Context, key string) (string, error)
	Ready(ctx context.Context) (bool, error)
}

// Delete makes an error of every status but 200.
func Delete(url string) error {
	req, err := http.NewRequest(http.MethodDelete, url, nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("delete: %s", resp.Status)
	}
	return nil
}

// Read consumes an answer.
func Read(resp *http.Response) error {
	var answer map[string]string
	return json.NewDecoder(resp.Body).Decode(&answer)
}

// Pause is a wait that no rule objects to.
func Pause() { time.Sleep(rand.N(time.Second)) }
