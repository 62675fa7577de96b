// Checkout is a small service with five retry bugs, for trying retrylint on.
// Each looks reasonable in review, and none shows until a dependency is down.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
)

type server struct {
	db                *sql.DB
	catalog, payments string // base URLs
	warehouse         string // host:port
}

func main() {
	// A real service would link a database driver in.
	db, err := sql.Open("postgres", os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	s := &server{db: db, catalog: os.Getenv("CATALOG_URL"), payments: os.Getenv("PAYMENTS_URL"), warehouse: os.Getenv("WAREHOUSE_ADDR")}
	http.HandleFunc("POST /checkout/{sku}", s.checkout)
	log.Fatal(http.ListenAndServe("localhost:8080", nil))
}

func (s *server) checkout(w http.ResponseWriter, r *http.Request) {
	ctx, sku := r.Context(), r.PathValue("sku")
	cents, err := s.price(ctx, sku)
	if err == nil {
		err = s.reserve(ctx, sku)
	}
	if err == nil {
		err = s.charge(ctx, r.FormValue("card"), cents)
	}
	if err == nil {
		err = s.record(r.FormValue("order"), sku)
	}
	if err == nil {
		err = s.ship(sku)
	}
	if err != nil {
		log.Printf("checkout: %v", err)
		http.Error(w, "checkout failed", http.StatusBadGateway)
	}
}
