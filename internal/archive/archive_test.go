package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func rss(title string) string { return "<rss><channel><title>" + title + "</title></channel></rss>" }

func zipped(text string) string {
	var buffer bytes.Buffer
	w, _ := gzip.NewWriterLevel(&buffer, gzip.NoCompression)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return buffer.String()
}

func warcRecord(kind, address string, day int, headers, block string) string {
	return fmt.Sprintf("WARC/1.1\r\nWARC-Type: %s\r\nWARC-Target-URI: %s\r\nWARC-Date: 2020-01-%02dT00:00:00Z\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n",
		kind, address, day, headers, len(block), block)
}

const (
	address  = "https://a.example/feed"
	statusOK = "HTTP/1.1 200 OK\r\n"
)

func response(day int, title string) string {
	return warcRecord("response", address, day, "", statusOK+"\r\n"+rss(title))
}

// describe gives each version's address, day and document, or "error".
func describe(t *testing.T, l *List) (lines []string) {
	t.Helper()
	for _, v := range l.Versions {
		data, err := v.Read()
		if err != nil {
			lines = append(lines, "error")
			continue
		}
		lines = append(lines, fmt.Sprint(v.Address, " ", v.At.Day(), " ", string(data)))
	}
	return lines
}

func listOf(t *testing.T, files ...string) *List {
	t.Helper()
	l := &List{MaxSize: 1 << 20}
	t.Cleanup(func() { _ = l.Close() })
	for _, content := range files {
		path := filepath.Join(t.TempDir(), "file")
		if err := errors.Join(os.WriteFile(path, []byte(content), 0o600), l.AddFile(t.Context(), path)); err != nil {
			t.Fatal(err)
		}
	}
	l.ResolveCaptures()
	return l
}

func line(day int, title string) string { return fmt.Sprint(address, " ", day, " ", rss(title)) }

func TestTheCapturesOfFeedsAreFoundInAnyCompression(t *testing.T) {
	compressed := zipped(rss("two"))
	all := []string{
		warcRecord("warcinfo", "", 1, "", "software: test"),
		warcRecord("revisit", address, 5, "WARC-Payload-Digest: sha1:ONE\r\n", statusOK+"\r\n"),
		warcRecord("request", address, 2, "", "GET /feed HTTP/1.1\r\n\r\n"),
		warcRecord("response", "<"+address+">", 2, "", fmt.Sprintf("%sTransfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", statusOK, len(compressed), compressed)),
		warcRecord("response", "http://a.example:80/feed", 1, "WARC-Payload-Digest: sha1:ONE\r\n", statusOK+"\r\n"+rss("one")),
		warcRecord("response", "https://a.example/", 1, "", statusOK+"\r\n<html>A page</html>"),
		warcRecord("response", address, 3, "", "HTTP/1.1 503 Down\r\n\r\n"+rss("down")),
		warcRecord("response", address, 4, "", "HTTP/1.1 304 Not Modified\r\n\r\n"),
		warcRecord("resource", address, 6, "", rss("three")),
	}
	var members string
	for _, record := range all {
		members += zipped(record)
	}
	want := []string{line(1, "one"), line(2, "two"), "error", line(4, "two"), line(5, "one"), line(6, "three")}
	for name, files := range map[string][]string{
		"plain": {strings.Join(all, "")}, "one stream": {zipped(strings.Join(all, ""))}, "a member each": {members}, "a file each": all,
	} {
		if diff := cmp.Diff(want, describe(t, listOf(t, files...))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAResponseIsReadAsCrawlersStoreIt(t *testing.T) {
	for name, head := range map[string]string{
		"HTTP/2":              "HTTP/2 200\r\n",
		"from a proxy":        "HTTP/1.1 203 Non-Authoritative Information\r\n",
		"an interim response": "HTTP/1.1 100 Continue\r\n\r\n" + statusOK,
		"a faulty line":       statusOK + "Not a header\n",
		"no longer chunked":   statusOK + "Transfer-Encoding: chunked\r\n",
		"no longer gzip":      statusOK + "Content-Encoding: gzip\r\nContent-Length: 9\r\n",
		"too long a length":   statusOK + "Content-Length: 9999\r\n",
	} {
		got := describe(t, listOf(t, warcRecord("response", address, 1, "", head+"\r\n"+rss("one"))))
		if !slices.Equal(got, []string{line(1, "one")}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestARecordsDateMayLackTheTime(t *testing.T) {
	for _, clock := range []string{"", "T10:15Z", "T10:15:30.123Z"} {
		got := describe(t, listOf(t, strings.Replace(response(2, "one"), "T00:00:00Z", clock, 1)))
		if !slices.Equal(got, []string{line(2, "one")}) {
			t.Errorf("%q: got %q", clock, got)
		}
	}
}

func TestADamagedRecordCostsNoOther(t *testing.T) {
	first, middle, last := response(1, "one"), response(2, "two"), response(3, "three")
	for name, file := range map[string]string{
		"no length":      first + strings.Replace(middle, "Content-Length", "Length", 1) + last,
		"a wrong byte":   zipped(first) + strings.Replace(zipped(middle), "two", "twx", 1) + zipped(last),
		"a wrong block":  zipped(first) + zipped(middle)[:10] + "\x07" + zipped(middle)[11:] + zipped(last),
		"cut short":      first + last + middle[:len(middle)-20],
		"cut short gzip": zipped(first) + zipped(last) + zipped(middle)[:len(middle)-10],
	} {
		got := describe(t, listOf(t, file))
		slices.Sort(got)
		if diff := cmp.Diff([]string{"error", line(1, "one"), line(3, "three")}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestOneOfSeveralFeedsCanBeSelected(t *testing.T) {
	l := listOf(t, response(1, "one")+warcRecord("resource", "https://b.example/feed", 2, "", rss("other")))
	if err := l.SelectCaptures("https://c.example/feed"); err == nil {
		t.Error("an address without captures was accepted")
	}
	if err := l.SelectCaptures("http://a.example/feed"); err != nil || !slices.Equal(describe(t, l), []string{line(1, "one")}) {
		t.Errorf("got %v, %v", describe(t, l), err)
	}
}

func TestAGzipFileIsReadUpToTheLimit(t *testing.T) {
	l := listOf(t, zipped(rss("one")))
	if data, err := l.Versions[0].Read(); string(data) != rss("one") {
		t.Errorf("got %q, %v", data, err)
	}
	var bomb bytes.Buffer
	w := gzip.NewWriter(&bomb)
	_, _ = w.Write(make([]byte, 2<<20))
	_ = w.Close()
	if _, err := listOf(t, bomb.String()).Versions[0].Read(); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestTimesInNames(t *testing.T) {
	for name, want := range map[string]string{
		"feed-2019-03-04.xml":             "2019-03-04T00:00:00Z",
		"20190304101530/feed.xml":         "2019-03-04T10:15:30Z",
		"2019/03/04/1015.xml":             "2019-03-04T10:15:00Z",
		"2018-01-01/2019-03-04T10:15.xml": "2019-03-04T10:15:00Z",
		"feed-1551694500.xml":             "2019-03-04T10:15:00Z",
		"1551694500123/feed.xml":          "2019-03-04T10:15:00Z",
		"ab1551694500cd.xml":              "0001-01-01T00:00:00Z",
		"04-03-2019.xml":                  "0001-01-01T00:00:00Z",
		"20199999.xml":                    "0001-01-01T00:00:00Z",
	} {
		if got := timeInName(name).Format(time.RFC3339); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAFileThatHoldsOthersIsNotTakenForOneVersion(t *testing.T) {
	var packed bytes.Buffer
	w, document := tar.NewWriter(&packed), rss("one")
	header := w.WriteHeader(&tar.Header{Name: "1.xml", Size: int64(len(document))})
	_, body := w.Write([]byte(document))
	if err := errors.Join(header, body, w.Close()); err != nil {
		t.Fatal(err)
	}
	got := describe(t, listOf(t, packed.String(), zipped(packed.String()), "filedesc://a.arc 0.0.0.0\n"+document, "BZh9"+document))
	if diff := cmp.Diff([]string{"error", "error", "error", "error"}, got); diff != "" {
		t.Error(diff)
	}
}
