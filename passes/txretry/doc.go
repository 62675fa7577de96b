// Package txretry defines an Analyzer that reports retries inside database transactions.
//
// # Analyzer txretry
//
// txretry: report retries while a database transaction is open
//
// The transaction holds its locks and its connection through every wait. After an
// error PostgreSQL has already aborted it, so each further attempt fails. After a
// deadlock MySQL has rolled it back, so the repeated statement commits alone.
//
// Bad:
//
//	tx, err := db.BeginTx(ctx, nil)
//	...
//	for range 3 {
//		if _, err = tx.ExecContext(ctx, debit); err == nil {
//			break
//		}
//		time.Sleep(backoff.Jitter(time.Second))
//	}
//
// Good:
//
//	err := backoff.Policy{Attempts: 3}.Tx(ctx, db, nil, func(ctx context.Context, tx *sql.Tx) error {
//		_, err := tx.ExecContext(ctx, debit)
//		return err
//	})
//
// The transaction may arrive as a parameter, a field or a context value, and the
// retry may be in a callee. A retry of a whole transaction is reported if it waits
// or begins again before it rolls back. A retry to a savepoint with no wait is not.
package txretry
