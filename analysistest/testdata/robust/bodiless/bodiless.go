package bodiless

import (
	"net"
	"time"
	_ "unsafe" // for go:linkname
)

//go:linkname nanotime runtime.nanotime
func nanotime() int64

func probe(addr string) error

func transient(err error) bool

type device struct{}

func (*device) reset(op func() error) error

var hook = probe

func connect(addr string) (conn net.Conn, err error) {
	for range 3 { // want `nojitter`
		_ = new(device).reset(func() error { return hook(addr) })
		if conn, err = net.Dial("tcp", addr); err == nil || !transient(err) {
			return conn, err
		}
		time.Sleep(time.Second)
	}
	return nil, err
}

func elapsed() time.Duration { return time.Duration(nanotime()) }
