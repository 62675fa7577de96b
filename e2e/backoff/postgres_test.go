package backoff_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/backoff"
)

// A bank is a schema of its own with two accounts that hold 100 each.
type bank struct {
	*sql.DB
	policy backoff.Policy

	mu      sync.Mutex
	retried []string // the SQLSTATE of each failure that was retried
}

func openBank(t *testing.T) *bank {
	dsn := os.Getenv("RETRYLINT_TEST_POSTGRES")
	if dsn == "" {
		t.Skip("needs PostgreSQL: set RETRYLINT_TEST_POSTGRES to a DSN, or run under .ci/with-postgres")
	}
	config, err := pgx.ParseConfig(dsn)
	require.NoError(t, err)
	schema := pgx.Identifier{"bank_" + rand.Text()}.Sanitize()
	config.RuntimeParams["search_path"] = schema

	b := &bank{DB: stdlib.OpenDB(*config)}
	t.Cleanup(func() {
		_, err := b.Exec("DROP SCHEMA " + schema + " CASCADE")
		assert.NoError(t, errors.Join(err, b.Close()))
	})
	_, err = b.Exec("CREATE SCHEMA " + schema + `;
		CREATE TABLE accounts (id int PRIMARY KEY, balance int NOT NULL);
		INSERT INTO accounts VALUES (1, 100), (2, 100)`)
	require.NoError(t, err)

	b.policy = backoff.Policy{Timeout: time.Minute}.WithObserver(func(_ context.Context, e backoff.Event) {
		if e.Kind == backoff.Retried {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.retried = append(b.retried, sqlState(e.Err))
		}
	})
	return b
}

func sqlState(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgErr.Code
	}
	return ""
}

func (b *bank) balances(t *testing.T) (balances [2]int) {
	const query = "SELECT a.balance, b.balance FROM accounts a, accounts b WHERE a.id = 1 AND b.id = 2"
	require.NoError(t, b.QueryRow(query).Scan(&balances[0], &balances[1]))
	return balances
}

func add(ctx context.Context, tx *sql.Tx, account, amount int) error {
	_, err := tx.ExecContext(ctx, "UPDATE accounts SET balance = balance + $1 WHERE id = $2", amount, account)
	return err
}

func TestTxSurvivesSerializationFailure(t *testing.T) {
	b := openBank(t)
	interfere := sync.OnceFunc(func() {
		_, err := b.Exec("UPDATE accounts SET balance = 150 WHERE id = 1")
		require.NoError(t, err)
	})
	err := b.policy.Tx(t.Context(), b, &sql.TxOptions{Isolation: sql.LevelSerializable}, func(ctx context.Context, tx *sql.Tx) error {
		var balance int
		if err := tx.QueryRowContext(ctx, "SELECT balance FROM accounts WHERE id = 1").Scan(&balance); err != nil {
			return err
		}
		interfere()
		return add(ctx, tx, 1, balance)
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"40001"}, b.retried)
	assert.Equal(t, [2]int{300, 100}, b.balances(t), "the second attempt doubles the new balance")
}

// Each transaction reads the row that the other writes. The second to commit fails.
func TestTxSurvivesSerializationFailureAtCommit(t *testing.T) {
	b := openBank(t)
	serializable := &sql.TxOptions{Isolation: sql.LevelSerializable}
	const setToTotal = "UPDATE accounts SET balance = (SELECT sum(balance) FROM accounts) WHERE id = $1"
	interfere := sync.OnceFunc(func() {
		require.NoError(t, b.policy.Tx(t.Context(), b, serializable, func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, setToTotal, 2)
			return err
		}))
	})
	err := b.policy.Tx(t.Context(), b, serializable, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, setToTotal, 1)
		require.NoError(t, err, "only the commit should fail")
		interfere()
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"40001"}, b.retried)
	assert.Equal(t, [2]int{300, 200}, b.balances(t))
}

func TestTxSurvivesDeadlock(t *testing.T) {
	b := openBank(t)
	var locked, finished sync.WaitGroup
	locked.Add(2)
	transfer := func(from, to, amount int) {
		meet := sync.OnceFunc(func() { locked.Done(); locked.Wait() })
		defer meet() // If this transfer fails early, the other must not wait for ever.
		assert.NoError(t, b.policy.Tx(t.Context(), b, nil, func(ctx context.Context, tx *sql.Tx) error {
			if err := add(ctx, tx, from, -amount); err != nil {
				return err
			}
			meet()
			return add(ctx, tx, to, amount)
		}))
	}
	finished.Go(func() { transfer(1, 2, 10) })
	finished.Go(func() { transfer(2, 1, 30) })
	finished.Wait()
	assert.Contains(t, b.retried, "40P01")
	assert.Equal(t, [2]int{120, 80}, b.balances(t))
}

func TestTxHoldsNoLockWhileWaiting(t *testing.T) {
	b := openBank(t)
	waits := 0
	policy := backoff.Policy{Attempts: 2}.WithObserver(func(ctx context.Context, e backoff.Event) {
		if e.Kind == backoff.Retried {
			waits++
			_, err := b.ExecContext(ctx, "SELECT FROM accounts FOR UPDATE NOWAIT")
			assert.NoError(t, err)
		}
	})
	err := policy.Tx(t.Context(), b, nil, func(ctx context.Context, tx *sql.Tx) error {
		require.NoError(t, add(ctx, tx, 1, 50))
		return errDown
	})
	require.ErrorIs(t, err, backoff.ErrExhausted)
	assert.Equal(t, 1, waits)
	assert.Equal(t, [2]int{100, 100}, b.balances(t))
}

func TestTxDoesNotRetryDuplicateKey(t *testing.T) {
	b := openBank(t)
	err := b.policy.Tx(t.Context(), b, nil, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO accounts VALUES (1, 0)")
		return err
	})
	assert.Equal(t, "23505", sqlState(err))
	assert.Empty(t, b.retried)
}
