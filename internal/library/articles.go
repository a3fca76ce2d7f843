package library

import (
	"context"
	"errors"
	"strings"

	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/scrape"
	"github.com/idemfeed/idem/internal/store"
)

// SaveArticles stores how the fetching of pages went. It indexes the articles, and runs the rules on their entries.
func (d Data) SaveArticles(ctx context.Context, articles []store.FullText) error {
	var keys []model.Key
	for _, article := range articles {
		if article.Blocks != nil || article.HTML != "" {
			keys = append(keys, article.Key)
		}
	}
	if len(keys) > 0 { // the indexer must not later store what it has read without the articles
		if err := d.updateIndex(ctx); err != nil {
			return err
		}
	}
	err := d.Write(ctx, func(tx *store.AccountTx) error {
		for _, article := range articles {
			if err := tx.SaveFullText(article); err != nil {
				return err
			}
		}
		return index.Reindex(tx.Shared, keys)
	})
	for err == nil && len(keys) > 0 {
		var run *ruleRun
		if run, err = d.newRuleRun(ctx); err != nil || len(run.rules) == 0 {
			return err
		}
		isUnread := func(_ model.RuleID, entry *loadedEntry) bool { return !entry.Read }
		if err := run.evaluate(ctx, keys, isUnread, func(*store.AccountTx) error { return nil }); !errors.Is(err, errRulesChanged) {
			return err
		}
	}
	return err
}

// applyArticleSettings checks the choices about whole articles, and puts them into a subscription.
func applyArticleSettings(s *store.Subscription, settings model.Settings) error {
	if settings.Selector != nil {
		selector := strings.TrimSpace(*settings.Selector)
		if selector != "" {
			if err := scrape.CheckSelector(selector); err != nil {
				return model.Invalidf("%w", err)
			}
			s.FullText = true
		}
		s.Selector = selector
	}
	if settings.FullText != nil {
		s.FullText = *settings.FullText
	}
	return nil
}

// queueListedArticles asks for the articles of the entries that a feed lists now.
func queueListedArticles(tx *store.AccountTx, id model.FeedID) error {
	keys, err := ingest.Window(&tx.Shared.Reader, id)
	if err != nil || len(keys) == 0 {
		return err
	}
	return tx.QueueArticles(keys)
}
