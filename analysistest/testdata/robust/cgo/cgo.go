package cgo

// #include <errno.h>
// static int twice(int n) { return 2 * n; }
// static void keep(void *p) {}
// typedef struct { int tries; } options;
import "C"

import (
	"net"
	"time"
	"unsafe"
)

func connect(addr string, o *C.options) (conn net.Conn, err error) {
	C.keep(unsafe.Pointer(o))
	for range int(C.twice(o.tries)) { // want `nojitter`
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		time.Sleep(time.Second)
	}
	return nil, err
}

func errno() error {
	_, err := C.twice(1)
	return err
}
