package sql

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/lib/pq"

	"example.com/libraries/remote"
)

const insert = "INSERT INTO users (name) VALUES ($1)"

func pgxDuplicate(db *sql.DB, name string) (err error) {
	for range 3 { // want retry4xx:"23505"
		_, err = db.Exec(insert, name)
		var pgErr *pgconn.PgError
		if !errors.As(err, &pgErr) || pgErr.SQLState() != "23505" && pgErr.Code != "40001" {
			break
		}
		remote.Pause()
	}
	return err
}

func pqDuplicate(db *sql.DB, name string) (err error) {
	for range 3 { // want retry4xx:"23505"
		_, err = db.Exec(insert, name)
		if pqErr, ok := err.(*pq.Error); !ok || pqErr.Code.Name() != "unique_violation" {
			break
		}
		remote.Pause()
	}
	return err
}

func mysqlDuplicate(db *sql.DB, name string) (err error) {
	for range 3 { // want retry4xx:"1062"
		_, err = db.Exec(insert, name)
		var myErr *mysql.MySQLError
		if !errors.As(err, &myErr) || myErr.Number != 1213 && myErr.Number != 1062 {
			break
		}
		remote.Pause()
	}
	return err
}

func duplicateWithNewKey(db *sql.DB) (err error) {
	for range 5 {
		_, err = db.Exec(insert, rand.Text())
		var pgErr *pgconn.PgError
		if !errors.As(err, &pgErr) || pgErr.Code != "23505" {
			break
		}
	}
	return err
}

func serialisationFailure(db *sql.DB, name string) (err error) {
	for range 5 {
		_, err = db.Exec(insert, name)
		var pqErr *pq.Error
		if !errors.As(err, &pqErr) || pqErr.Code != "40001" && pqErr.Code != "40P01" {
			break
		}
	}
	return err
}

func neverSent(db *sql.DB, name string) (err error) {
	for range 3 {
		if _, err = db.Exec(insert, name); !pgconn.SafeToRetry(err) {
			break
		}
		remote.Pause()
	}
	return err
}

func pollForRow(ctx context.Context, db *sql.DB) (name string, err error) {
	for {
		if err = db.QueryRowContext(ctx, "SELECT name FROM users").Scan(&name); !errors.Is(err, sql.ErrNoRows) {
			return name, err
		}
		time.Sleep(time.Second)
	}
}
