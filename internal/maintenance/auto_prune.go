package maintenance

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

const (
	pruneAfterSetting store.Setting = "prune after"
	// prunedOnSetting is the day of the last automatic run.
	prunedOnSetting store.Setting = "pruned on"
)

var age = regexp.MustCompile(`^[1-9][0-9]{0,3}[dwmy]$`)

// PruneAfter returns the age at which read entries are pruned automatically, or "" for never.
func (s *Service) PruneAfter(ctx context.Context) (string, error) {
	return s.store.Read(ctx).Setting(pruneAfterSetting)
}

// SetPruneAfter sets what PruneAfter returns, for all accounts.
func (s *Service) SetPruneAfter(ctx context.Context, after string) error {
	if after = strings.ToLower(strings.TrimSpace(after)); after != "" && !age.MatchString(after) {
		return model.Invalidf("%q is no age; write 90d for 90 days, 12w for 12 weeks, 6m for 6 months or 2y for 2 years", after)
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.Set(pruneAfterSetting, after), tx.Set(prunedOnSetting, ""))
	})
}

// PruningIsDue reports whether PruneIfDue has work to do, which is once a day.
func (s *Service) PruningIsDue(ctx context.Context) (bool, error) {
	if after, err := s.PruneAfter(ctx); err != nil || after == "" {
		return false, err
	}
	last, err := s.store.Read(ctx).Setting(prunedOnSetting)
	return last != s.now().Format(time.DateOnly), err
}

// PruneIfDue prunes the read entries that are older than PruneAfter, and returns how many those were.
func (s *Service) PruneIfDue(ctx context.Context) (int, error) {
	if due, err := s.PruningIsDue(ctx); err != nil || !due {
		return 0, err
	}
	after, err := s.PruneAfter(ctx)
	before, isAge := query.ParseDate(after, s.now())
	if err != nil || !isAge {
		return 0, err
	}
	pruned, err := s.Prune(ctx, Pruning{Before: before})
	if err != nil {
		return pruned, err
	}
	return pruned, s.store.Write(ctx, func(tx *store.Tx) error { return tx.Set(prunedOnSetting, s.now().Format(time.DateOnly)) })
}
