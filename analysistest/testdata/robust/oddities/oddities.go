// Package oddities holds declarations and control flow that are legal but rare.
package oddities

import (
	"net"
	"time"
	"unsafe"
)

func init() { time.Sleep(0) }
func init() { func() { time.Sleep(0) }() }

func _() { time.Sleep(0) }

type T struct{ _, _ time.Duration }

func (T) _()    { time.Sleep(0) }
func (T) _()    { func() { time.Sleep(0) }() }
func (T) init() { time.Sleep(0) }

var _, _ = net.Dial("tcp", "")

var connect = func(addr string) (conn net.Conn, err error) {
	for range 3 { // want `nojitter`
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		time.Sleep(time.Second)
	}
	return nil, err
}

// The cycle has two ways in, so neither label heads a natural loop.
func irreducible(tick <-chan time.Time, late bool) {
	if late {
		goto second
	}
first:
	<-tick
second:
	time.Sleep(time.Second)
	goto first
}

func unreachable(addr string) error {
	panic(addr)
	for {
		time.Sleep(time.Second)
	}
}

func recovers(op func() error) (err error) {
	defer func() { err, _ = recover().(error) }()
	for range 0 {
		time.Sleep(time.Duration(unsafe.Sizeof(op)))
	}
	select {}
}

type (
	state func(error) state
	cycle *cycle
	list  []list
)

func Endless(s state, c cycle, l list) (state, cycle, list) {
	time.Sleep(time.Duration(real(complex(1<<62, 0))))
	return s(nil)(nil), **c, list{l, {l}, 9: nil}
}

// Their elements are themselves.
var (
	Cycle cycle
	List  list
)
