package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/idemfeed/idem/feed"
)

// Run records a draft in the ledger at ledgerPath, and then writes the feed to
// feedPath unless that is empty. A missing ledger is created, with a warning.
//
// Each file is replaced in one step, and only if it changes. After an error, none
// has changed. Runs on one ledger take turns, also between processes. The context
// bounds the wait for a turn.
func Run(ctx context.Context, ledgerPath, feedPath string, draft *feed.Feed, options Options) (*Result, error) {
	var result *Result
	warnings, err := runOnFiles(ctx, ledgerPath, options, func(stored []byte) (_ *recorded, err error) {
		if result, err = Record(stored, draft, options); err != nil {
			return nil, err
		}
		r := &recorded{ledger: result.Ledger, redirects: result.redirects}
		if feedPath != "" {
			r.feeds = []*output{{path: resolve(feedPath), data: result.Feed}}
		}
		return r, nil
	})
	if err != nil {
		return nil, err
	}
	result.Warnings = append(warnings, result.Warnings...)
	return result, nil
}

// RunSite is [Run] for a whole site: it records the site's feeds, and replaces
// their files below dir. Either all files change or none does.
func RunSite(ctx context.Context, ledgerPath, dir string, site Site, options SiteOptions) (*SiteResult, error) {
	var result *SiteResult
	warnings, err := runOnFiles(ctx, ledgerPath, options.Options, func(stored []byte) (_ *recorded, err error) {
		if result, err = RecordSite(stored, site, options); err != nil {
			return nil, err
		}
		for _, name := range result.Gone {
			if kind, err := kindOfFile(os.DirFS(dir), name); err == nil && kind == unknownFile {
				return nil, fmt.Errorf("%s was a feed, and is now empty or cut short", name)
			}
		}
		r := &recorded{ledger: result.Ledger, redirects: result.redirects}
		for _, f := range result.Feeds {
			name, err := filepath.Localize(f.Path)
			if err != nil {
				return nil, fmt.Errorf("the feed %q: %w", f.Path, err)
			}
			r.feeds = append(r.feeds, &output{path: filepath.Join(dir, name), data: f.Feed})
		}
		return r, nil
	})
	if err != nil {
		return nil, err
	}
	if inside, err := filepath.Rel(resolve(canonical(dir)), canonical(ledgerPath)); err == nil && filepath.IsLocal(inside) {
		warnings = append(warnings, Warning{Message: "the ledger is inside the site's folder; move it, or it will be served with the text of every withdrawn entry"})
	}
	result.Warnings = append(warnings, result.Warnings...)
	return result, nil
}

// recorded is what a run has to write.
type recorded struct {
	ledger    []byte
	feeds     []*output
	redirects redirectTable
}

// runOnFiles holds the ledger's lock while it reads the ledger, calls record and
// writes the result.
func runOnFiles(ctx context.Context, ledgerPath string, options Options, record func(stored []byte) (*recorded, error)) ([]Warning, error) {
	ledgerPath = resolve(ledgerPath)
	if _, err := os.Stat(ledgerPath); options.RequireLedger && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w at %s", ErrNoLedger, ledgerPath)
	}
	if !options.DryRun {
		unlock, err := lock(ctx, ledgerPath+".lock")
		if err != nil {
			return nil, fileError("lock", ledgerPath, err)
		}
		defer unlock()
	}
	var warnings []Warning
	stored, err := os.ReadFile(ledgerPath)
	if errors.Is(err, fs.ErrNotExist) {
		warnings = append(warnings, Warning{Message: "there is no ledger at " + ledgerPath +
			", so this starts one; keep it in version control, since ids stay the same only as long as it does"})
	} else if err != nil {
		return nil, fileError("read", ledgerPath, err)
	}
	r, err := record(stored)
	if errors.Is(err, ErrLedger) {
		return nil, fmt.Errorf("%s: %w", ledgerPath, err)
	} else if err != nil {
		return nil, err
	}
	// The ledger goes first: an id must never be served and then forgotten.
	outputs := append([]*output{{path: ledgerPath, data: r.ledger}}, r.feeds...)
	if options.RedirectsPath != "" {
		path := resolve(options.RedirectsPath)
		current, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fileError("read", path, err)
		}
		outputs = append(outputs, &output{path: path, data: r.redirects.mergeInto(current)})
	}
	if err := requireDistinct(outputs); err != nil {
		return nil, err
	}
	warnings = append(warnings, compressedCopies(r.feeds)...)
	if options.DryRun {
		return warnings, nil
	}
	return warnings, replaceAll(ctx, outputs)
}

// requireDistinct takes the first output for the ledger.
func requireDistinct(outputs []*output) error {
	first := map[string]int{}
	for i, o := range outputs {
		name := canonical(o.path)
		if j, seen := first[name]; seen && j == 0 {
			return fmt.Errorf("nothing else can be written to %s, which is the ledger", o.path)
		} else if seen {
			return fmt.Errorf("nothing else can be written to %s, which is a feed", o.path)
		}
		first[name] = i
	}
	return nil
}

// compressedCopies warns of the files that a web server may send instead of a feed.
func compressedCopies(feeds []*output) (warnings []Warning) {
	for _, f := range feeds {
		if slices.ContainsFunc([]string{".gz", ".br", ".zst"}, func(extension string) bool {
			_, err := os.Stat(f.path + extension)
			return err == nil
		}) {
			warnings = append(warnings, Warning{Message: "a compressed copy lies beside it, which is now out of date; compress after publishing", Feed: f.path})
		}
	}
	return warnings
}
