// Package db has the shape of what ent generates, without its thousands of lines.
package db

import (
	"context"

	"entgo.io/ent/dialect"
)

type Client struct {
	driver dialect.Driver
	User   *Users
}

func (c *Client) Tx(ctx context.Context) (*Tx, error) {
	tx, err := c.driver.Tx(ctx)
	return &Tx{tx: tx, User: &Users{tx}}, err
}

type Tx struct {
	tx   dialect.Tx
	User *Users
}

func (tx *Tx) Commit() error   { return tx.tx.Commit() }
func (tx *Tx) Rollback() error { return tx.tx.Rollback() }

type (
	CommitHook func()
	Rollbacker interface{}
)

type Users struct{ conn dialect.ExecQuerier }

func (u *Users) Create() *NewUser { return &NewUser{conn: u.conn} }

type NewUser struct {
	conn dialect.ExecQuerier
	name string
}

func (n *NewUser) SetName(name string) *NewUser { n.name = name; return n }

func (n *NewUser) Exec(ctx context.Context) error {
	return n.conn.Exec(ctx, "INSERT INTO users VALUES (?)", []any{n.name}, nil)
}
