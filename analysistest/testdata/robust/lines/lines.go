package lines

import (
	"net"
	"time"
)

//line grammar.y:9000
func connect(addr string) (conn net.Conn, err error) {
	for range 3 { // want `nojitter`
//line other.y:1:1
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		time.Sleep( /*line :7:70*/ time.Second)
	}
	return nil, err
}

//line ignored.y:500
func connectAlone(addr string) (conn net.Conn, err error) {
	//retrylint:ignore nojitter only one replica runs this
	for range 3 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			return conn, nil
		}
		time.Sleep(time.Second)
	}
	return nil, err
}
