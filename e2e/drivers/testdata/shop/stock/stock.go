// Package stock has ignore comments, and a wait in another package.
package stock

import (
	"net"
	"time"

	"example.com/shop/pause"
)

// Dial connects to the warehouse.
func Dial(addr string) (conn net.Conn, err error) {
	for range 3 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		pause.For(time.Second)
	}
	return nil, err
}

// DialNightly connects to the warehouse for the nightly count.
func DialNightly(addr string) (conn net.Conn, err error) {
	//retrylint:ignore nojitter only one replica runs this
	for range 3 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		time.Sleep(time.Minute)
	}
	return nil, err
}

// DialOnce makes a single attempt.
func DialOnce(addr string) (net.Conn, error) {
	//retrylint:ignore unbounded this used to be a loop
	return net.Dial("tcp", addr)
}

// Check connects with the caller's own function.
func Check(connect func() error) (err error) {
	for range 4 {
		if err = connect(); err == nil {
			return nil
		}
		idle(time.Second)
	}
	return err
}

// idle waits in a way that retrylint has to be told of.
func idle(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); {
	}
}
