package backoff

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// A TxBeginner starts transactions, as [*sql.DB] and [*sql.Conn] do.
type TxBeginner interface {
	BeginTx(ctx context.Context, opts *sql.TxOptions) (*sql.Tx, error)
}

// Tx runs op in a transaction and commits it, retrying the whole as [Policy.Do]
// does. A failed attempt is rolled back before the wait. op must not end the
// transaction, and whatever it does outside it must be safe to repeat.
//
// Unless p.RetryIf is set, Tx retries every error but [sql.ErrNoRows] and those
// whose SQLSTATE shows a lasting fault, such as a broken constraint.
//
// A failed commit is retried only if its SQLSTATE says that the transaction was
// rolled back. Any other may have taken effect, and is [Permanent].
func (p Policy) Tx(ctx context.Context, db TxBeginner, opts *sql.TxOptions, op func(context.Context, *sql.Tx) error) error {
	if p.RetryIf == nil {
		p.RetryIf = transientSQL
	}
	return p.Do(ctx, func(ctx context.Context) error {
		tx, err := db.BeginTx(ctx, opts)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // Does nothing after Commit.
		if err = op(ctx, tx); err != nil {
			return err
		}
		if err = ctx.Err(); err != nil {
			return err // Not yet committed, so safe to repeat.
		}
		if err = tx.Commit(); !rolledBack(sqlState(err)) {
			return Permanent(err)
		}
		return err
	})
}

func transientSQL(err error) bool {
	state := sqlState(err)
	if len(state) != 5 {
		return !errors.Is(err, sql.ErrNoRows)
	}
	switch state[:2] {
	case "08", "53", "57": // connection lost, resources short, shutdown or statement timeout
		return true
	}
	return rolledBack(state) || state == "55P03" // lock not available
}

// rolledBack recognises serialization failures and deadlocks.
func rolledBack(state string) bool {
	return strings.HasPrefix(state, "40") && state != "40003" // completion unknown
}

// sqlState returns the code that drivers such as pgx and lib/pq put on errors, or "".
func sqlState(err error) string {
	var coded interface{ SQLState() string }
	if errors.As(err, &coded) {
		return coded.SQLState()
	}
	return ""
}
