package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/fetch"
)

// captures is what the WARC files of a list have shown so far.
type captures struct {
	// feeds maps the addressKey of each feed to its latest capture that is a feed.
	feeds map[string]Version
	// byDigest has the captures of feeds by their WARC-Payload-Digest, for revisit records.
	byDigest map[string]func() ([]byte, error)
	// unresolved has the captures that are no feed, or repeat another, until all files are read.
	unresolved []capture
}

// capture is an answer that a WARC file has recorded.
type capture struct {
	Version
	digest string
	// repeats marks a record without a document of its own. That is the one with
	// the digest, or without one, that of the capture before.
	repeats bool
}

// addressKey is the same for an address over HTTP and over HTTPS, between which most feeds have moved.
func addressKey(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	host, path, _ := strings.Cut(rest, "/")
	return strings.TrimSuffix(strings.ToLower(host), ":80") + "/" + path
}

// addWARC adds the captures that are feeds. ResolveCaptures adds the others.
func (l *List) addWARC(ctx context.Context, name string, r io.Reader) error {
	if l.HasArchive = true; l.captures == nil {
		l.captures = &captures{feeds: map[string]Version{}, byDigest: map[string]func() ([]byte, error){}}
	}
	number, failed := 0, false
	before, digest := len(l.Versions), "" // of the last record
	for next, err := range records(r) {
		if errors.Is(err, gzip.ErrChecksum) { // it comes after the record that it concerns
			l.Versions = l.Versions[:before]
			delete(l.captures.byDigest, digest)
		}
		if err != nil && !failed { // one damaged part may give several errors
			l.Versions = append(l.Versions, Version{Name: fmt.Sprintf("%s#%d", name, number+1), Read: failing(fmt.Errorf("it is damaged: %w", err))})
		}
		if failed = err != nil; failed {
			before, digest = len(l.Versions), ""
			continue
		}
		number, before, digest = number+1, len(l.Versions), next.header.Get("WARC-Payload-Digest")
		if err := errors.Join(ctx.Err(), l.addRecord(fmt.Sprintf("%s#%d", name, number), next)); err != nil {
			return err
		}
	}
	return nil
}

// addRecord fails only if the temporary file cannot be written.
func (l *List) addRecord(name string, r record) error {
	kind, address := r.header.Get("WARC-Type"), strings.Trim(r.header.Get("WARC-Target-URI"), "<>")
	if !slices.Contains([]string{"response", "resource", "revisit"}, kind) || !strings.HasPrefix(strings.ToLower(address), "http") {
		return nil
	}
	c := capture{Version: Version{Name: name, Address: address}, digest: r.header.Get("WARC-Payload-Digest"), repeats: kind == "revisit"}
	if strings.HasSuffix(r.header.Get("WARC-Profile"), "/server-not-modified") {
		c.digest = ""
	}
	var data []byte
	var err error
	if c.At, err = r.date(); err != nil {
		c.repeats = false
	} else if !c.repeats {
		data, err = l.readPayload(&c, r)
	}
	if r.skipRest() != nil {
		return nil //nolint:nilerr // The next step of records reports it.
	}
	key := addressKey(address)
	latest, isFeed := l.captures.feeds[key]
	if err == nil && !c.repeats && (!isFeed || latest.Address != address) {
		_, err = feed.Parse(data, feed.WithCharset(c.Charset), feed.WithMaxSize(l.MaxSize))
	}
	if err != nil || c.repeats {
		c.Read = failing(err)
		l.captures.unresolved = append(l.captures.unresolved, c)
		return nil
	}
	if c.Read = l.captures.byDigest[c.digest]; c.Read == nil {
		if c.Read, err = l.keep(data); err != nil {
			return err
		}
	}
	if c.digest != "" {
		l.captures.byDigest[c.digest] = c.Read
	}
	if c.At.After(latest.At) {
		l.captures.feeds[key] = c.Version
	}
	l.Versions = append(l.Versions, c.Version)
	return nil
}

// readPayload returns the document of a response or resource record, and completes c.
func (l *List) readPayload(c *capture, r record) ([]byte, error) {
	header, body, size := http.Header(r.header), io.Reader(r.block), r.block.N
	if r.header.Get("WARC-Type") == "response" {
		response, err := readResponse(r.block)
		if err != nil {
			return nil, err
		}
		if response.status != http.StatusOK && response.status != http.StatusNonAuthoritativeInfo {
			c.repeats, c.digest = response.status == http.StatusNotModified, ""
			return nil, fmt.Errorf("the server answered %d", response.status)
		}
		header, body = response.header, response.body
	}
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if kind, _, _ := strings.Cut(mediaType, "/"); slices.Contains([]string{"image", "audio", "video", "font"}, kind) {
		return nil, feed.ErrNotFeed
	}
	c.Charset = parameters["charset"]
	decoded, done, err := fetch.Decode(body, header)
	defer done()
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return l.readDocument(decoded, min(size, l.MaxSize))
}

// ResolveCaptures completes the versions from WARC files, once all are added. It
// adds the revisits of feeds and their failed captures, leaves out all other
// addresses, and gives each feed the address of its latest capture.
func (l *List) ResolveCaptures() {
	if l.captures == nil {
		return
	}
	// The names of the captures that repeat the one before, and of those that have no document.
	notModified, failed := map[string]bool{}, map[string]bool{}
	for _, c := range l.captures.unresolved {
		if _, isFeed := l.captures.feeds[addressKey(c.Address)]; !isFeed {
			continue
		}
		if original := l.captures.byDigest[c.digest]; c.repeats && original != nil {
			c.Read = original
		} else if failed[c.Name] = true; c.repeats {
			c.Read, notModified[c.Name] = failing(errors.New("it repeats a capture that is not among the files")), c.digest == ""
		}
		l.Versions = append(l.Versions, c.Version)
	}
	l.SortByTime()
	previous := map[string]Version{}
	for i := range l.Versions {
		v := &l.Versions[i]
		if v.Address == "" {
			continue
		}
		v.Address = l.captures.feeds[addressKey(v.Address)].Address
		if before, found := previous[v.Address]; found && notModified[v.Name] {
			v.Read, v.Charset = before.Read, before.Charset
		} else if !failed[v.Name] {
			previous[v.Address] = *v
		}
	}
	l.captures = nil
}

// SelectCaptures keeps, of the captures, those of one address. If all are of one
// feed, it keeps them whatever the address, since that feed may have moved.
func (l *List) SelectCaptures(address string) error {
	var feeds []string
	for _, v := range l.Versions {
		if v.Address != "" && !slices.Contains(feeds, v.Address) {
			feeds = append(feeds, v.Address)
		}
	}
	if len(feeds) < 2 {
		return nil
	}
	wanted := slices.IndexFunc(feeds, func(f string) bool { return addressKey(f) == addressKey(address) })
	if wanted < 0 {
		return fmt.Errorf("the web archive has %d feeds, such as %s, and %s is none of them", len(feeds), feeds[0], address)
	}
	l.Versions = slices.DeleteFunc(l.Versions, func(v Version) bool { return v.Address != "" && v.Address != feeds[wanted] })
	return nil
}
