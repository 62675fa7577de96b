package aliases

import (
	stdnet "net"
	. "time"
)

type (
	Failure   = error
	Delay     = Duration
	Op[T any] = func() (T, Failure)
	Dialer    = *stdnet.Dialer
	Same      = client
	Pointer   = *Same
	Anonymous = interface{ Ping() Failure }
	Options   = struct{ Wait Delay }
)

type client struct{ Dialer }

func (c Pointer) connect(addr string) (conn stdnet.Conn, err Failure) {
	for range 3 { // want `nojitter`
		if conn, err = c.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		Sleep(Delay(Second))
	}
	return nil, err
}

func retry[T any](op Op[T], options Options) (v T, err Failure) {
	for range 3 { // want `nojitter`
		if v, err = op(); err == nil {
			return v, nil
		}
		Sleep(options.Wait)
	}
	return v, err
}

func ping(p Anonymous) (bool, Failure) {
	return retry(func() (bool, Failure) { return true, p.Ping() }, Options{Wait: Second})
}

// A type of this package is not the predeclared one of the same name.
func shadowed(op func() int) {
	type error = int
	const nil = 0
	var err error = op()
	if err != nil {
		Sleep(Second)
	}
}
