package gorm

import (
	"context"

	"gorm.io/gorm"

	"example.com/libraries/remote"
)

type order struct{ ID int }

func inCallback(db *gorm.DB, o *order) error {
	return db.Transaction(func(tx *gorm.DB) (err error) {
		for range 3 { // want txretry
			if err = tx.Create(o).Error; err == nil {
				break
			}
			remote.Pause()
		}
		return err
	})
}

func inside(ctx context.Context, db *gorm.DB, o *order) (err error) {
	tx := db.WithContext(ctx).Begin()
	if tx.Error != nil {
		return tx.Error
	}
	defer tx.Rollback()
	for range 3 { // want txretry
		if err = tx.Model(o).Update("paid", true).Error; err == nil {
			return tx.Commit().Error
		}
		remote.Pause()
	}
	return err
}

// The ordinary handle has the type of a transaction.
func noTransaction(db *gorm.DB, o *order) (err error) {
	for range 3 {
		if err = db.Save(o).Error; err == nil {
			break
		}
		remote.Pause()
	}
	return err
}

func around(db *gorm.DB, o *order) (err error) {
	for range 3 {
		if err = db.Transaction(func(tx *gorm.DB) error { return tx.Save(o).Error }); err == nil {
			break
		}
		remote.Pause()
	}
	return err
}

func aroundExplicit(db *gorm.DB, o *order) (err error) {
	for range 3 {
		tx := db.Begin()
		if err = tx.Error; err != nil {
			remote.Pause()
			continue
		}
		if err = tx.Save(o).Error; err != nil {
			tx.Rollback()
			remote.Pause()
			continue
		}
		if err = tx.Commit().Error; err == nil {
			break
		}
		remote.Pause()
	}
	return err
}

func savepoint(db *gorm.DB, o *order) error {
	return db.Transaction(func(tx *gorm.DB) (err error) {
		for range 2 {
			tx.SavePoint("try")
			if err = tx.Create(o).Error; err == nil {
				break
			}
			tx.RollbackTo("try")
		}
		return err
	})
}
