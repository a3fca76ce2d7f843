package publish_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/publish"
)

const oldHost, newHost = "http://bees.example.org/", "https://harbourbees.example/notes/"

func day(n int) time.Time { return time.Date(2025, time.May, n, 9, 17, 5, 0, time.UTC) }

var stories = []struct{ slug, title, text string }{
	{"inspection", "First inspection of the year", "All three colonies came through the winter, though the one by the chimney is light."},
	{"swarm", "A swarm on the crane", "It hung from the jib for two hours before it walked into our box."},
	{"harvest", "Honey harvest on Saturday", "Bring your own jars to the loading bay at ten, and take some home."},
	{"wasps", "Wasps at the entrance", "We narrowed every doorway to a finger's width so that guards can cope."},
	{"candles", "Making candles", "Old comb melts down into enough wax for a dozen tapers and a tin of polish."},
}

// post returns story n, published on day n+1.
func post(host string, n int) feed.Entry {
	s := stories[n]
	return feed.Entry{
		ID: host + s.slug, IsPermaLink: true, Link: host + s.slug, Published: day(n + 1),
		Title: feed.Text{Value: s.title}, Summary: feed.Text{Type: feed.HTML, Value: s.text},
	}
}

// blog returns a feed of these stories, which a test may go on to change.
func blog(host string, numbers ...int) *feed.Feed {
	f := &feed.Feed{ID: host, Link: host, Title: feed.Text{Value: "Harbour Bees"}}
	for _, n := range numbers {
		f.Entries = append(f.Entries, post(host, n))
	}
	return f
}

func parse(t testing.TB, data []byte) *feed.Feed {
	t.Helper()
	f, err := feed.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// written returns a feed as it is read from a document in the format.
func written(t testing.TB, f *feed.Feed, format feed.Format) *feed.Feed {
	t.Helper()
	var out bytes.Buffer
	if _, err := feed.Write(&out, f, format); err != nil {
		t.Fatal(err)
	}
	return parse(t, out.Bytes())
}

// site publishes one draft a day, from 10 May on.
type site struct {
	*testing.T
	ledger []byte
	runs   int
	*publish.Result
}

func (s *site) today() time.Time { return day(9 + s.runs) }

// publish returns the served feed. It also requires what holds for every run: the
// feed and the ledger are valid, and a second run changes neither.
func (s *site) publish(draft *feed.Feed, options publish.Options) *feed.Feed {
	s.Helper()
	if draft.Format == "" {
		draft = written(s, draft, feed.RSS20)
	}
	s.runs++
	options.Now = s.today()
	result, err := publish.Record(s.ledger, draft, options)
	if err != nil {
		s.Fatal(err)
	}
	for _, document := range [][]byte{result.Feed, result.Ledger} {
		if report := check.Document(document); !report.Valid() {
			s.Errorf("%v in\n%s", report.Findings, document)
		}
	}
	options.Now = options.Now.Add(time.Hour)
	plain := options
	plain.Minor, plain.Delete, plain.Restore, plain.Same, plain.New = false, nil, nil, nil, nil
	for _, options := range []publish.Options{options, plain} {
		again, err := publish.Record(result.Ledger, draft, options)
		if err != nil {
			s.Fatal(err)
		}
		same(s, "the second feed", string(again.Feed), string(result.Feed))
		same(s, "the second ledger", string(again.Ledger), string(result.Ledger))
	}
	s.ledger, s.Result = result.Ledger, result
	return parse(s, result.Feed)
}

func (s *site) changes() (changes []publish.Change) {
	for _, d := range s.Decisions {
		changes = append(changes, d.Change)
	}
	return changes
}

func (s *site) remedies() (options []string) {
	for _, w := range s.Warnings {
		options = append(options, w.Option)
	}
	return options
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func ids(f *feed.Feed) (list []string) {
	for _, e := range f.Entries {
		list = append(list, e.ID)
	}
	return list
}

var (
	atom = publish.Options{}
	rss  = publish.Options{Format: feed.RSS20}
)
