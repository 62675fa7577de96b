// Command shop calls one function of package client, once for each URL and all
// at the same time.
package main

import (
	"database/sql"
	"log"
	"os"
	"sync"

	_ "github.com/jackc/pgx/v5/stdlib"

	"example.com/shop/client"
)

func inDatabase(f func(*sql.DB, string) error) func(string) ([]byte, error) {
	return func(url string) ([]byte, error) {
		db, err := sql.Open("pgx", os.Getenv("SHOP_DATABASE"))
		if err != nil {
			return nil, err
		}
		return nil, f(db, url)
	}
}

func main() {
	call := map[string]func(string) ([]byte, error){
		"NoJitter":         client.NoJitter,
		"NoDelay":          client.NoDelay,
		"Unbounded":        client.Unbounded,
		"Retry4xx":         client.Retry4xx,
		"NonIdempotent":    client.NonIdempotent,
		"BodyReuse":        client.BodyReuse,
		"WaitsInTx":        inDatabase(client.WaitsInTx),
		"RepeatsStatement": inDatabase(client.RepeatsStatement),
	}[os.Args[1]]

	log.SetFlags(0)
	var calls sync.WaitGroup
	for _, url := range os.Args[2:] {
		calls.Go(func() {
			if _, err := call(url); err != nil {
				log.Print(err)
			}
		})
	}
	calls.Wait()
}
