package library

import (
	"cmp"
	"context"
	"slices"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/copies"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// maxThread bounds the entries of a thread, since anyone can claim to reply to anything.
const maxThread = 300

// Thread returns the conversation that an entry is part of, each entry before
// its replies, or nothing if it stands alone. References are resolved now, so
// it does not matter whether a parent or its reply came first.
func (l *Library) Thread(ctx context.Context, key model.Key) ([]model.Post, error) {
	t := &thread{reader: l.data.readAsStored(ctx), listed: map[model.Key]bool{}}
	entry, err := l.Entry(ctx, key)
	if err != nil {
		return nil, err
	}
	root, err := t.root(entry)
	if err != nil {
		return nil, err
	}
	if err := t.addWithReplies(root, 0); err != nil {
		return nil, err
	}
	if posts := dropDuplicateCopies(t.posts, entry); len(posts) > 1 {
		return posts, nil
	}
	return nil, nil
}

// dropDuplicateCopies keeps the first occurrence of each article. The entry
// that was asked about replaces its own copies.
func dropDuplicateCopies(posts []model.Post, asked model.Entry) []model.Post {
	asked.Content = nil
	var kept []model.Post
	seen := map[model.Key]bool{}
	for _, post := range posts {
		article := cmp.Or(post.Entry.CopyOf, post.Entry.Key)
		if article == cmp.Or(asked.CopyOf, asked.Key) {
			post.Entry = asked
		}
		if !seen[article] {
			seen[article], kept = true, append(kept, post)
		}
	}
	return kept
}

type thread struct {
	reader *store.AccountReader
	posts  []model.Post
	listed map[model.Key]bool
}

// root follows the references up to the entry that replies to nothing known, or that closes a cycle.
func (t *thread) root(entry model.Entry) (model.Entry, error) {
	visited := map[model.Key]bool{entry.Key: true}
	for len(visited) < maxThread {
		parents, err := t.parents(entry)
		if err != nil {
			return entry, err
		}
		next := slices.IndexFunc(parents, func(key model.Key) bool { return !visited[key] })
		if next < 0 {
			break
		}
		visited[parents[next]] = true
		if entry, err = t.reader.Entry(parents[next]); err != nil {
			return entry, err
		}
	}
	return entry, nil
}

func (t *thread) addWithReplies(entry model.Entry, depth int) error {
	t.listed[entry.Key] = true
	t.posts = append(t.posts, model.Post{Entry: entry, Depth: depth})
	t.posts[len(t.posts)-1].Entry.Content = nil
	replies, err := t.replies(entry)
	if err != nil {
		return err
	}
	for _, reply := range replies {
		if t.listed[reply.Key] || len(t.posts) >= maxThread {
			continue
		}
		if err := t.addWithReplies(reply, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// replies returns the entries that reply to this one or a copy of it, oldest first.
func (t *thread) replies(parent model.Entry) ([]model.Entry, error) {
	aliases, err := t.reader.Shared.Aliases(parent.Key)
	if err != nil {
		return nil, err
	}
	hashes := []store.Hash{ingest.LinkHash(parent.Link)}
	for _, alias := range aliases {
		hashes = append(hashes, store.HashOf(alias.ID))
	}
	keys, err := t.reader.Replying(hashes, maxThread)
	if err != nil {
		return nil, err
	}
	candidates, err := t.reader.Entries(keys, true)
	if err != nil {
		return nil, err
	}
	var replies []model.Entry
	for _, candidate := range candidates {
		parents, err := t.parents(candidate)
		if err != nil {
			return nil, err
		}
		answered, err := t.reader.Entries(parents, false)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(answered, func(e model.Entry) bool { return cmp.Or(e.CopyOf, e.Key) == cmp.Or(parent.CopyOf, parent.Key) }) {
			replies = append(replies, candidate)
		}
	}
	slices.SortStableFunc(replies, func(a, b model.Entry) int { return a.Date.Compare(b.Date) })
	return replies, nil
}

func (t *thread) parents(reply model.Entry) ([]model.Key, error) {
	var parents []model.Key
	for _, reference := range ingest.ParentsOf(reply.Content) {
		parent, err := ResolveReply(t.reader, reply, reference)
		if err != nil {
			return nil, err
		}
		if parent != 0 && parent != reply.Key {
			parents = append(parents, parent)
		}
	}
	return parents, nil
}

// ResolveReply finds the entry that a reference means: by id in the reply's own feed,
// else by id in any feed, else by link. Where several feeds have the id, it prefers the
// one whose site the id or link names, and then the earliest.
func ResolveReply(reader *store.AccountReader, reply model.Entry, reference feed.InReplyTo) (model.Key, error) {
	holder, found, err := reader.Shared.HolderIn(reply.FeedID, reference.Ref)
	if err != nil {
		return 0, err
	}
	if found {
		resolved, err := reader.ResolveKeys([]model.Key{holder.Key})
		return resolved[holder.Key], err
	}
	link := cmp.Or(reference.Href, reference.Ref)
	keys, err := entriesWith(reader, store.HashOf(reference.Ref), ingest.LinkHash(link))
	if err != nil {
		return 0, err
	}
	candidates, err := reader.Entries(keys, false)
	if err != nil || len(candidates) == 0 {
		return 0, err
	}
	rank := func(e model.Entry) int {
		if copies.OwnsID(e.Feed, reference.Ref) || copies.OnSite(e.Feed, link) {
			return 0
		}
		return 1
	}
	best := slices.MinFunc(candidates, func(a, b model.Entry) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Key, b.Key)) })
	return cmp.Or(best.CopyOf, best.Key), nil
}

// entriesWith returns the entries that have had an id, or else those that have a link.
func entriesWith(reader *store.AccountReader, id, link store.Hash) ([]model.Key, error) {
	byID, err := reader.WithID([]store.Hash{id}, ingest.MaxCandidates)
	if err != nil || len(byID) > 0 || link == 0 {
		return byID[id], err
	}
	byLink, err := reader.WithLink([]store.Hash{link}, ingest.MaxCandidates)
	return byLink[link], err
}
