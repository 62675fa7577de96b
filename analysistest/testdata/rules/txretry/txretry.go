package txretry

import (
	"database/sql"

	"rules/remote"
	"rules/try"
)

const debit = "UPDATE accounts SET balance = balance - 1"

func statementInTx(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for range 3 { // want `Exec is retried inside an open transaction`
		if _, err = tx.Exec(debit); err == nil {
			return tx.Commit()
		}
	}
	return err
}

type store struct{ tx *sql.Tx }

func (s *store) txInField() error {
	return try.Thrice(func() error { // want `inside an open transaction`
		_, err := s.tx.Exec(debit)
		return err
	})
}

func notify(p remote.Peer, text string) error {
	return try.Thrice(func() error { return p.Send(text) })
}

func calleeRetries(tx *sql.Tx, p remote.Peer) error {
	if _, err := tx.Exec(debit); err != nil {
		return err
	}
	if err := notify(p, "debited"); err != nil { // want `inside an open transaction`
		return err
	}
	return notify(p, "the same cause again")
}

func rollbackDeferred(db *sql.DB) (err error) {
	for range 3 { // want `the transaction is not rolled back`
		var tx *sql.Tx
		if tx, err = db.Begin(); err != nil {
			return err
		}
		defer tx.Rollback()
		if _, err = tx.Exec(debit); err == nil {
			return tx.Commit()
		}
		try.Pause()
	}
	return err
}

func wholeTransaction(db *sql.DB) error {
	return try.Thrice(func() error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		defer tx.Rollback()
		if _, err := tx.Exec(debit); err != nil {
			return err
		}
		return tx.Commit()
	})
}

func afterCommit(db *sql.DB, p remote.Peer) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	return notify(p, "debited")
}

func savepoint(tx *sql.Tx) (err error) {
	for range 3 {
		if _, err = tx.Exec("SAVEPOINT attempt"); err != nil {
			return err
		}
		if _, err = tx.Exec(debit); err == nil {
			return nil
		}
		if _, err := tx.Exec("ROLLBACK TO SAVEPOINT attempt"); err != nil {
			return err
		}
	}
	return err
}
