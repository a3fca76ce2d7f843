package engine_test

import (
	"bytes"
	"errors"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/pgtest"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/internal/webhook"
)

func ignoreProgress(int, int) {}

func dumpOf(t *testing.T, e *enginetest.Engine) string {
	t.Helper()
	var dump strings.Builder
	if err := e.Maintenance.Dump(t.Context(), &dump, ignoreProgress); err != nil {
		t.Fatal(err)
	}
	return dump.String()
}

func onSQLite(t *testing.T) *enginetest.Engine {
	t.Helper()
	return enginetest.Open(t, filepath.Join(t.TempDir(), "idem.db"), engine.Options{})
}

// populate stores data in every table, and returns the secret of a token.
func (f *fixture) populate() (secret string) {
	f.t.Helper()
	first, reply := post("blog.example", 1), post("blog.example", 2)
	reply.XML = `<thr:in-reply-to ref="` + first.ID + `"/>`
	arrived := f.poll(blog, first, reply, item{Title: "東京都の天気 \"\\ \u2028"})
	moved := edited(first, "A quokka came by.")
	moved.ID += "/moved"
	f.poll(blog, moved, reply)
	f.poll(planet, append(posts("planet.example", 0, 200), reply)...)
	f.ingest("odd", []byte(`{"version": "https://jsonfeed.org/version/1", "items": [{"id": "a\u0000b", "title": "c\u0000d"}]}`))
	f.add(enginetest.NewOrigin(f.t).Serve("/feed", atom(`<link rel="hub" href="/hub"/>`+tombstone("urn:gone", first.Date))))
	f.mark(library.Read, arrived[0])
	f.mark(library.Star, arrived[1])
	// Most collations put these in another order than their bytes have.
	f.ok(f.Refile(f.ctx, f.feed(blog).ID, []string{"apple", "Zebra", "Éclair", "_x"}, nil))
	f.ok(f.SaveView(f.ctx, model.View{Name: "starred", Query: "is:starred"}))
	f.ok(f.SetCursor(f.ctx, "mail", 2))
	_, err := f.AddMute(f.ctx, "天気")
	f.ok(err)
	_, err = f.Outputs.AddShare(f.ctx, f.Library, "Shared", model.Scope{})
	f.ok(err)
	_, err = f.Webhooks.Add(f.ctx, f.Library, webhook.Spec{Address: "http://127.0.0.1:0/hook", On: model.OnStarred})
	f.ok(err)
	f.mark(library.Star, arrived[2])
	f.ok(f.Data().Write(f.ctx, func(tx *store.AccountTx) error {
		_, err := tx.ClaimSubmission(1, 2, time.Now(), time.Time{})
		return errors.Join(err, tx.SaveArticle(arrived[0], model.Article{HTML: "<p>A quokka came by, and stayed.</p>"}),
			tx.Shared.SaveIcon(1, store.Icon{Token: "token", Type: "image/png", Data: []byte{0, 0xff}}))
	}))
	_, secret, err = f.Accounts.NewToken(f.ctx, model.OwnerID, model.ForAPI, "script", 0)
	f.ok(err)
	return secret
}

func TestADumpGoesToPostgresAndBackUnchanged(t *testing.T) {
	f := newFixture(t)
	secret := f.populate()
	source, err := importer.ReadFile(strings.NewReader(`{"export":"idem account","format":1,"feeds":[{"id":"1","address":"local:odd"}]}
		{"id":"a","feed":"1","content":{"title":{"value":"Imported"}}}
		{"end":true}`), 0)
	f.ok(err)
	_, err = f.ImportFrom(f.ctx, source, nil)
	f.ok(err)
	want := dumpOf(t, f.Engine)
	for _, empty := range regexp.MustCompile(`"table":"(\w+)".*"rows":0}`).FindAllStringSubmatch(want, -1) {
		if empty[1] != "deliveries" && empty[1] != "unnumbered_changes" {
			t.Errorf("the test leaves the table %s empty", empty[1])
		}
	}

	dump := want
	for _, target := range []*enginetest.Engine{onSQLite(t), enginetest.Open(t, pgtest.Database(t), engine.Options{}), onSQLite(t)} {
		f.ok(target.Maintenance.Restore(f.ctx, strings.NewReader(dump), ignoreProgress, ignoreProgress))
		dump = dumpOf(t, target)
		equal(t, "the dump", dump, want)

		_, err := target.Accounts.Authenticate(f.ctx, secret, "", model.ForAPI)
		f.ok(err)
		found, err := target.List(f.ctx, model.Filter{Query: "quokka", Read: true})
		f.ok(err)
		equal(t, "the entries found", len(found), 1)
		poll, err := target.Ingest(f.ctx, planet, atom("", posts("planet.example", 100, 201)...), time.Time{})
		f.ok(err)
		equal(t, "the next poll", kindsOf(poll.Changes), kinds{model.New})
	}
}

func TestBackupIsASQLiteFileWithEverything(t *testing.T) {
	f := newFixture(t)
	f.populate()
	path := filepath.Join(t.TempDir(), "backup.db")
	f.ok(f.Maintenance.Backup(f.ctx, path))
	equal(t, "the backup's dump", dumpOf(t, enginetest.Open(t, path, engine.Options{})), dumpOf(t, f.Engine))
}

func TestRestoreStoresNothingOfABadDump(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, posts("blog.example", 0, 2)...)
	whole := dumpOf(t, f.Engine)
	target := enginetest.New(t)
	empty := dumpOf(t, target)
	refuse := func(dump, cause string) {
		t.Helper()
		err := target.Maintenance.Restore(f.ctx, strings.NewReader(dump), ignoreProgress, ignoreProgress)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Fatalf("got %v, want an error with %q for:\n%s", err, cause, dump)
		}
	}
	refuse("", "empty")
	refuse("SQLite format 3\x00", "does not begin")
	refuse(whole+whole, "after its end")
	refuse(strings.Replace(whole, `"schema":`, `"schema":9`, 1), "format is 9")
	refuse(strings.Replace(whole, "blog.example", "blog.exampel", 1), "checksum")
	at := 0
	for line := range strings.Lines(whole) {
		refuse(whole[:at+len(line)/2], "cut off")
		if at > 0 {
			refuse(whole[:at], "cut off")
			refuse(whole[:at]+line+whole[at:], "it ")
			flipped := []byte(whole)
			flipped[at+len(line)/2] ^= 1
			refuse(string(flipped), "it ")
		}
		at += len(line)
	}
	equal(t, "the target", dumpOf(t, target), empty)

	saved := bytes.NewBufferString(strings.ReplaceAll(whole, "\n", "\r\n") + "\r\n")
	f.ok(target.Maintenance.Restore(f.ctx, saved, ignoreProgress, ignoreProgress))
	if err := target.Maintenance.Restore(f.ctx, strings.NewReader(whole), ignoreProgress, ignoreProgress); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("restoring into a database in use: %v", err)
	}
	equal(t, "the target", dumpOf(t, target), whole)
}
