package xorm

import (
	"xorm.io/xorm"

	"example.com/libraries/remote"
)

type order struct{ ID int }

func inside(engine *xorm.Engine, o *order) (err error) {
	session := engine.NewSession()
	defer session.Close()
	if err := session.Begin(); err != nil {
		return err
	}
	for range 3 { // want txretry
		if _, err = session.Insert(o); err == nil {
			return session.Commit()
		}
		remote.Pause()
	}
	return err
}

func noTransaction(session *xorm.Session, o *order) (err error) {
	for range 3 {
		if _, err = session.Insert(o); err == nil {
			break
		}
		remote.Pause()
	}
	return err
}

func around(session *xorm.Session, o *order) (err error) {
	for range 3 {
		if err = session.Begin(); err != nil {
			return err
		}
		if _, err = session.Insert(o); err == nil {
			return session.Commit()
		}
		session.Rollback()
		remote.Pause()
	}
	return err
}
