package store

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// SetPlayed stores how far the account has played an entry's recording, in whole seconds.
func (t *AccountTx) SetPlayed(key model.Key, played time.Duration) error {
	return t.updateStates([]model.Key{key}, `played = ?`, int64(played.Seconds()))
}
