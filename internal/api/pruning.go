package api

import "github.com/idemfeed/idem/internal/account"

type pruning struct {
	After string `json:"after" doc:"An age such as 90d, 6m or 2y, after which read entries lose their text. The empty string is never."`
}

func (c call) getPruning(_ *account.Administration, _ none) (pruning, error) {
	after, err := c.Maintenance.PruneAfter(c.ctx)
	return pruning{after}, err
}

func (c call) setPruning(_ *account.Administration, in pruning) (none, error) {
	return none{}, c.Maintenance.SetPruneAfter(c.ctx, in.After)
}
