package store

// startCheckpoint copies SQLite's write-ahead log into the database in the background,
// unless that is under way. A busy writer then has little to copy when the log is full.
func (s *Store) startCheckpoint() {
	if !s.Embedded() || !s.checkpointing.TryLock() {
		return
	}
	go func() {
		defer s.checkpointing.Unlock()
		_, _ = s.readers.Exec(`PRAGMA wal_checkpoint(PASSIVE)`) // what it fails to copy stays in the log
	}()
}
