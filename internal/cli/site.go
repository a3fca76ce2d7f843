package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/discover"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/publish"
)

// siteDocuments holds the feeds of a site, by their paths from its root.
type siteDocuments map[string]document

// siteLoader reads the feeds of a folder or of a live site.
type siteLoader struct {
	*loader
	app     *app
	exclude []string
}

// newSiteLoader returns a siteLoader, and adds its --exclude flag to cmd.
func (a *app) newSiteLoader(cmd *cobra.Command, l *loader) *siteLoader {
	s := &siteLoader{loader: l, app: a}
	cmd.Flags().StringArrayVar(&s.exclude, "exclude", nil, "skip the files and folders of a site whose path matches this `pattern`, such as 'tags' or '*/comments.xml'")
	return s
}

func isFolder(source string) bool {
	info, err := os.Stat(source)
	return err == nil && info.IsDir()
}

// feedPaths returns the paths of the feeds below dir, from there.
func (s *siteLoader) feedPaths(dir string) ([]string, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, readError(dir, err)
	} else if !isFolder(dir) {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	paths, err := publish.FindFeeds(os.DirFS(dir), s.exclude...)
	if err != nil {
		return nil, fmt.Errorf("cannot search %s for feeds: %w", dir, err)
	}
	return paths, nil
}

func noFeedsError(dir string) error {
	return fmt.Errorf("there is no RSS, Atom or JSON feed below %s; give the folder that your generator writes", dir)
}

func (s *siteLoader) loadFolder(ctx context.Context, dir string) (siteDocuments, error) {
	paths, err := s.feedPaths(dir)
	if err != nil {
		return nil, err
	}
	docs := siteDocuments{}
	for _, name := range paths {
		if docs[name], err = s.load(ctx, filepath.Join(dir, filepath.FromSlash(name))); err != nil {
			return nil, err
		}
	}
	return docs, nil
}

// loadPublished reads what subscribers have: a folder, or the site at an address.
// A site cannot be listed, so it is asked for the given paths and for the feeds
// that its home page links to.
func (s *siteLoader) loadPublished(ctx context.Context, source string, paths []string) (siteDocuments, error) {
	if !isURL(source) {
		return s.loadFolder(ctx, source)
	}
	address, err := fetch.ParseAddress(source)
	if err != nil {
		return nil, err
	}
	root, err := url.Parse(address.URL)
	if err != nil {
		return nil, err
	}
	if slices.Contains([]string{".xml", ".rss", ".atom", ".json"}, filepath.Ext(root.Path)) {
		return nil, usagef("%s is the address of a feed; with a folder, give that of the site", address.URL)
	}
	root.Path, root.RawPath = strings.TrimSuffix(root.Path, "/")+"/", ""
	client := s.newClient()
	defer client.Close()
	get := func(ctx context.Context, name string) (document, error) {
		target, location := address, *root
		location.Path += name
		target.URL = location.String()
		return s.get(ctx, client, target)
	}

	home, _ := get(ctx, "") // If the home page fails, only the given paths are tried.
	extra := s.otherPaths(home, root.Path, paths)
	paths = slices.Concat(paths, extra)
	docs, errs := make([]document, len(paths)), make([]error, len(paths))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(fetch.PublicConcurrency)
	for i, name := range paths {
		group.Go(func() error {
			if docs[i], errs[i] = get(groupCtx, name); isNotFound(errs[i]) || hasStatus(errs[i], http.StatusForbidden) {
				return nil
			}
			return errs[i]
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	live := siteDocuments{}
	var uncertainErrs []error
	for i, name := range paths {
		err, isExtra := errs[i], i >= len(paths)-len(extra)
		if err == nil {
			_, err = s.parse(docs[i], "")
		}
		switch {
		case isExtra && (err != nil || docs[i].url != docs[i].name): // a redirect leads to another feed
		case err == nil:
			live[name] = docs[i]
		case errs[i] == nil && !errors.Is(err, feed.ErrNotFeed):
			return nil, err
		case !isNotFound(err):
			uncertainErrs = append(uncertainErrs, err)
		}
	}
	// Some servers answer 403 or a web page for any file that they lack, but so
	// does one that blocks this program.
	if len(uncertainErrs) > 0 && len(live) == 0 {
		return nil, uncertainErrs[0]
	}
	for _, err := range uncertainErrs {
		s.app.warnf("%v; it is taken for a feed that is not live yet", err)
	}
	return live, nil
}

// usualFeedPaths are tried on a site whose home page links to no feed.
var usualFeedPaths = []string{"index.xml", "feed.xml", "atom.xml", "rss.xml", "feed.json"}

// otherPaths returns the paths of the feeds that a home page links to, less the
// known ones. Only the path counts, as a copy of a site links to the original's host.
func (s *siteLoader) otherPaths(home document, root string, known []string) []string {
	var linked []string
	page := discover.Read(&fetch.Response{URL: home.url, Body: home.data, Charset: home.charset})
	for _, link := range slices.Concat(page.Feeds, page.Elsewhere) {
		if u, err := url.Parse(link.URL); err == nil && u.RawQuery == "" && strings.HasPrefix(u.Path, root) {
			linked = append(linked, u.Path[len(root):])
		}
	}
	if len(linked) == 0 {
		linked = slices.Clone(usualFeedPaths)
	}
	slices.Sort(linked)
	return slices.DeleteFunc(slices.Compact(linked), func(name string) bool {
		index := strings.TrimPrefix(strings.TrimSuffix(name, "/")+"/index.", "/")
		return publish.IsExcluded(name, s.exclude) ||
			slices.ContainsFunc(known, func(other string) bool { return other == name || strings.HasPrefix(other, index) })
	})
}

func (docs siteDocuments) paths() []string { return slices.Sorted(maps.Keys(docs)) }

// modified returns when the latest of the files was written, or zero.
func (docs siteDocuments) modified() (latest time.Time) {
	for _, doc := range docs {
		if doc.modified.After(latest) {
			latest = doc.modified
		}
	}
	return latest
}

// parseSite resolves each feed's relative addresses against what baseOf gives for its path.
func (s *siteLoader) parseSite(docs siteDocuments, baseOf func(name string) string) (publish.Site, error) {
	site := publish.Site{}
	for _, name := range docs.paths() {
		doc := docs[name]
		doc.url = ""
		var err error
		if site[name], err = s.parse(doc, baseOf(name)); err != nil {
			return nil, err
		}
	}
	return site, nil
}

// addressBelow returns the address of a path on the site at base, or "" without a base.
func addressBelow(base, name string) string {
	if base == "" {
		return ""
	}
	address, _ := url.JoinPath(base, (&url.URL{Path: name}).EscapedPath())
	return cmp.Or(address, base)
}
