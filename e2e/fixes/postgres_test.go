package fixes_test

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// openShop makes a schema with ten items in stock, and points the program at it.
func openShop(t *testing.T) *pgx.Conn {
	dsn := os.Getenv("RETRYLINT_TEST_POSTGRES")
	if dsn == "" {
		t.Skip("needs PostgreSQL: set RETRYLINT_TEST_POSTGRES to a URL, or run under .ci/with-postgres")
	}
	address, err := url.Parse(dsn)
	require.NoError(t, err)
	schema, query := "shop_"+strings.ToLower(rand.Text()), address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	t.Setenv("SHOP_DATABASE", address.String())

	conn, err := pgx.Connect(t.Context(), address.String())
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := conn.Exec(context.Background(), "SET lock_timeout = 0; DROP SCHEMA "+schema+" CASCADE")
		assert.NoError(t, err)
		assert.NoError(t, conn.Close(context.Background()))
	})
	// A sequence keeps its count through a rollback.
	_, err = conn.Exec(t.Context(), "CREATE SCHEMA "+schema+`;
		CREATE TABLE stock AS SELECT 10 AS count;
		CREATE SEQUENCE calls;
		CREATE PROCEDURE conflict_once() LANGUAGE plpgsql AS $$
		BEGIN
			IF nextval('calls') = 1 THEN RAISE serialization_failure; END IF;
		END $$`)
	require.NoError(t, err)
	return conn
}

func stock(t *testing.T, conn *pgx.Conn) (count int) {
	require.NoError(t, conn.QueryRow(t.Context(), "SELECT count FROM stock").Scan(&count))
	return count
}

func TestTxRetryHoldsNoLockDuringTheWait(t *testing.T) {
	// The wait lasts four seconds or more, and begins with the server's first answer.
	lockDuringWait := func(t *testing.T, p program) error {
		conn, s := openShop(t), newServer(t, http.StatusServiceUnavailable, always)
		p.start(t, "WaitsInTx", s.url)
		s.await(t, 1)
		_, err := conn.Exec(t.Context(), "SET lock_timeout = '2s'; SELECT FROM stock FOR UPDATE")
		assert.Len(t, s.requests("/"), 1, "the wait is not over")
		return err
	}
	t.Run("before", func(t *testing.T) { assert.ErrorContains(t, lockDuringWait(t, before), "lock timeout") })
	t.Run("after", func(t *testing.T) { assert.NoError(t, lockDuringWait(t, after)) })
}

func TestTxRetryRepeatsTheWholeTransaction(t *testing.T) {
	t.Run("before", func(t *testing.T) {
		conn := openShop(t)
		assert.Contains(t, before.run(t, "RepeatsStatement", ""), "current transaction is aborted")
		assert.Equal(t, 10, stock(t, conn))
	})
	t.Run("after", func(t *testing.T) {
		conn := openShop(t)
		assert.Empty(t, after.run(t, "RepeatsStatement", ""))
		assert.Equal(t, 9, stock(t, conn), "the first attempt's update is undone, and the second's kept")
	})
}
