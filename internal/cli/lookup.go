package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/model"
)

const keyAdvice = "'idem list --all' shows the keys"

// parseNumber parses a key or id. Text that is not a number is reported as not found.
func parseNumber[N ~int | ~int64](text, thing string) (N, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil || n <= 0 || int64(N(n)) != n {
		return 0, model.NotFoundf("%q is no %s, which is a number from 1 up", text, thing)
	}
	return N(n), nil
}

// existingKeys reads KEY arguments, and fails unless an entry has each.
func existingKeys(ctx context.Context, db *database, args []string) ([]model.Key, error) {
	keys := make([]model.Key, len(args))
	for i, arg := range args {
		key, err := parseNumber[model.Key](arg, "key")
		if err != nil {
			return nil, ifNotFound(err, keyAdvice)
		}
		if found, err := db.Existing(ctx, []model.Key{key}); err != nil {
			return nil, err
		} else if len(found) == 0 {
			return nil, ifNotFound(model.NoEntry(key), keyAdvice)
		}
		keys[i] = key
	}
	return keys, nil
}

// withKeys returns a RunE for a command whose arguments are all keys.
func (a *app) withKeys(run func(context.Context, *database, []model.Key) error) func(*cobra.Command, []string) error {
	return a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
		keys, err := existingKeys(ctx, db, args)
		if err != nil {
			return err
		}
		return run(ctx, db, keys)
	})
}

// findFeed returns the subscription that a FEED argument names.
func findFeed(ctx context.Context, db *database, name string) (model.Subscription, error) {
	f, err := db.FindFeed(ctx, name)
	return f, ifNotFound(err, "'idem feeds' lists them")
}

func findFeeds(ctx context.Context, db *database, names []string) (feeds []model.Subscription, err error) {
	for _, name := range names {
		f, err := findFeed(ctx, db, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(feedIDs(feeds), f.ID) {
			feeds = append(feeds, f)
		}
	}
	return feeds, nil
}

func feedIDs(feeds []model.Subscription) []model.FeedID {
	ids := make([]model.FeedID, len(feeds))
	for i, f := range feeds {
		ids[i] = f.ID
	}
	return ids
}

// ifNotFound adds advice to an error about a name or number that nothing has.
func ifNotFound(err error, advice string) error {
	if errors.Is(err, model.ErrNotFound) {
		return fmt.Errorf("%w; %s", err, advice)
	}
	return err
}

func findAccount(ctx context.Context, accounts *account.Service, name string) (model.Account, error) {
	found, err := accounts.Named(ctx, name)
	return found, ifNotFound(err, "'idem user' lists them")
}
