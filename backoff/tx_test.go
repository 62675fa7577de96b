//go:build go1.25

package backoff_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

type stateError string

func (e stateError) Error() string    { return "SQLSTATE " + string(e) }
func (e stateError) SQLState() string { return string(e) }

// A database is a driver, with one connection, that logs how its transactions go.
type database struct {
	beginErr, commitErr error // for the first call only

	mu  sync.Mutex
	log []string
}

func (d *database) note(step string, failure *error) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.log = append(d.log, step)
	if failure != nil {
		err, *failure = *failure, nil
	}
	return err
}

func (d *database) Connect(context.Context) (driver.Conn, error) { return d, nil }
func (d *database) Driver() driver.Driver                        { return nil }
func (d *database) Prepare(string) (driver.Stmt, error)          { return nil, errors.ErrUnsupported }
func (d *database) Close() error                                 { return nil }
func (d *database) Begin() (driver.Tx, error)                    { return d, d.note("begin", &d.beginErr) }
func (d *database) Commit() error                                { return d.note("commit", &d.commitErr) }
func (d *database) Rollback() error                              { return d.note("rollback", nil) }

func (d *database) run(t *testing.T, p backoff.Policy, op func(context.Context) error) error {
	db := sql.OpenDB(d)
	defer db.Close()
	p = p.WithObserver(func(_ context.Context, e backoff.Event) {
		if e.Kind == backoff.Retried {
			_ = d.note("wait", nil)
		}
	})
	return p.Tx(t.Context(), db, nil, func(ctx context.Context, _ *sql.Tx) error { return op(ctx) })
}

func (d *database) String() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return strings.Join(d.log, " ")
}

func TestTx(t *testing.T) {
	const repeated, abandoned = "begin rollback wait begin commit", "begin rollback"
	for want, errs := range map[string][]error{
		repeated:  {stateError("40001"), stateError("40P01"), stateError("55P03"), stateError("08006"), stateError("57P01"), stateError("53300"), errFlaky},
		abandoned: {stateError("23505"), stateError("42601"), sql.ErrNoRows, backoff.Permanent(errFatal)},
	} {
		for _, failure := range errs {
			fake(t, "statement fails with "+failure.Error(), func(t *testing.T) {
				var d database
				err := d.run(t, backoff.Policy{}, returning(fmt.Errorf("update: %w", failure), nil).run)
				equal(t, "steps", d.String(), want)
				equal(t, "returned the failure", errors.Is(err, failure), want == abandoned)
			})
		}
	}
	always := backoff.Policy{RetryIf: func(error) bool { return true }}
	fake(t, "RetryIf replaces the default", func(t *testing.T) {
		var d database
		noError(t, d.run(t, always, returning(stateError("23505"), nil).run))
		equal(t, "steps", d.String(), repeated)
	})
	fake(t, "begin fails", func(t *testing.T) {
		d := database{beginErr: errFlaky}
		noError(t, d.run(t, backoff.Policy{}, returning(nil).run))
		equal(t, "steps", d.String(), "begin wait begin commit")
	})
	fake(t, "commit is rolled back", func(t *testing.T) {
		d := database{commitErr: stateError("40001")}
		noError(t, d.run(t, backoff.Policy{}, returning(nil).run))
		equal(t, "steps", d.String(), "begin commit wait begin commit")
	})
	for _, failure := range []error{errFlaky, stateError("08006"), stateError("40003")} {
		fake(t, "commit may have taken effect: "+failure.Error(), func(t *testing.T) {
			d := database{commitErr: failure}
			matches(t, d.run(t, always, returning(nil).run), failure)
			equal(t, "steps", d.String(), "begin commit")
		})
	}
	fake(t, "attempt times out just before its commit", func(t *testing.T) {
		var d database
		pause := 2 * time.Second
		noError(t, d.run(t, backoff.Policy{AttemptTimeout: time.Second}, func(context.Context) error {
			time.Sleep(pause)
			pause = 0
			return nil
		}))
		equal(t, "steps", d.String(), repeated)
	})
	fake(t, "panic rolls back", func(t *testing.T) {
		var d database
		defer func() {
			equal(t, "panic", fmt.Sprint(recover()), "boom")
			equal(t, "steps", d.String(), abandoned)
		}()
		_ = d.run(t, backoff.Policy{}, func(context.Context) error { panic("boom") })
	})
}
