package txretry

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	maxTries = 8
	delay    = 50 * time.Millisecond
)

var ErrBroke = fmt.Errorf("not enough money: %w", errors.ErrUnsupported)

func pause() { time.Sleep(rand.N(time.Second)) }

func about(d time.Duration) { time.Sleep(d/2 + rand.N(d)) }

func deadlocked(err error) bool { return err != nil && strings.Contains(err.Error(), "deadlock") }

func RollbackIsDeferred(db *sql.DB) error {
	var last error
	for range 3 {
		tx, err := db.Begin()
		if err != nil {
			last = err
			pause()
			continue
		}
		defer tx.Rollback()
		if _, last = tx.Exec("UPDATE a SET n = n + 1"); last == nil {
			return tx.Commit()
		}
		pause()
	}
	return last
}

func RollbackFollowsWait(db *sql.DB) error {
	for range 3 {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		if _, err = tx.Exec("UPDATE a SET n = n + 1"); err != nil {
			pause()
			tx.Rollback()
			continue
		}
		return tx.Commit()
	}
	return errors.New("contended")
}

func OneStatement(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()

	// Deadlocks are common here.
	for i := 0; i < 3; i++ {
		_, err = tx.Exec("UPDATE a SET n = n + 1")
		if err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

func Transfer(ctx context.Context, db *sql.DB, amount int) (int, error) {
	var balance int
	tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelSerializable})
	if err != nil {
		return 0, fmt.Errorf("begin: %w", err)
	}
	if err := tx.QueryRowContext(ctx, "SELECT n FROM a").Scan(&balance); err != nil {
		tx.Rollback()
		return 0, fmt.Errorf("read: %w", err)
	}
	if balance < amount {
		tx.Rollback()
		return 0, ErrBroke
	}
	for range maxTries {
		if err = debit(ctx, tx, amount); !deadlocked(err) {
			break
		}
		log.Print(err)
		time.Sleep(delay)
	}
	if err != nil {
		tx.Rollback()
		return 0, err
	}
	if err := tx.Commit(); err != nil {
		return 0, fmt.Errorf("commit: %w", err)
	}
	return balance - amount, nil
}

func debit(ctx context.Context, tx *sql.Tx, amount int) error {
	_, err := tx.ExecContext(ctx, "UPDATE a SET n = n - $1", amount)
	return err
}

func OwnVerdict(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	var result sql.Result
	for try := 1; try <= 4; try++ {
		if result, err = tx.Exec("DELETE FROM a"); err == nil {
			break
		}
		about(time.Second)
	}
	if err != nil {
		return fmt.Errorf("delete: %w", err)
	}
	if n, _ := result.RowsAffected(); n == 0 {
		return errors.New("nothing to delete")
	}
	return tx.Commit()
}

func CommitsInLoop(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	for i := 0; i < 3; i++ {
		_, err = tx.Exec("UPDATE a SET n = n + 1")
		if err == nil {
			return tx.Commit()
		}
		time.Sleep(time.Second)
	}
	tx.Rollback()
	return err
}

func ReturnsInLastRound(db *sql.DB) (err error) {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for attempt := 1; attempt <= 3; attempt++ {
		_, err := tx.Exec("UPDATE a SET n = n - 1")
		if err == nil {
			break
		}
		log.Printf("attempt %d: %v", attempt, err)
		if attempt == 3 {
			return fmt.Errorf("gave up: %w", err)
		}
		time.Sleep(time.Duration(attempt) * 100 * time.Millisecond)
	}
	if _, err := tx.Exec("UPDATE b SET n = n + 1"); err != nil {
		return err
	}
	err = tx.Commit()
	if err != nil {
		return err
	}
	return nil
}

// The mail would be sent in each attempt.
func HasOtherEffects(db *sql.DB, mail func()) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	mail()
	for range 3 { // unfixed: txretry
		if _, err = tx.Exec("UPDATE a SET n = n + 1"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

// The fee would be added in each attempt.
func ChangesItsInput(db *sql.DB, amount int) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	amount += 5
	for range 3 { // unfixed: txretry
		if _, err = tx.Exec("UPDATE a SET n = n - $1", amount); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

// In a callback, the dry run would be committed.
func MayNotCommit(db *sql.DB, dryRun bool) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for range 3 { // unfixed: txretry
		if _, err = tx.Exec("DELETE FROM a"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return err
	}
	if dryRun {
		return nil
	}
	return tx.Commit()
}

func IgnoredButStillJittered(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for range 3 { //retrylint:ignore txretry SQLite lets a busy statement be repeated
		if _, err = tx.Exec("UPDATE a SET n = n + 1"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

func BegunByCaller(tx *sql.Tx) (err error) {
	for range 3 { // unfixed: txretry
		if _, err = tx.Exec("UPDATE a SET n = n + 1"); err == nil {
			break
		}
		pause()
	}
	return err
}
