package archive

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"regexp"
	"strconv"
	"strings"
)

// recordedResponse is an HTTP response as a crawler has stored it. http.ReadResponse
// refuses many of these: crawlers write "HTTP/2 200", keep faulty header lines, and
// store a decoded body under the headers of the encoded one.
type recordedResponse struct {
	status int
	header http.Header
	// body is the rest of the record, whatever Content-Length says.
	body io.Reader
}

var (
	statusLine = regexp.MustCompile(`^HTTP/[\d.]+ +(\d{3})\b`)
	chunkSize  = regexp.MustCompile(`^[\da-fA-F]+ *(;.*)?\r\n`)

	errNoResponse = errors.New("it is no HTTP response")
)

// readResponse skips interim responses, such as 100 Continue.
func readResponse(block io.Reader) (response recordedResponse, err error) {
	r := bufio.NewReaderSize(block, maxHeader)
	for response.status < http.StatusOK {
		if response.status, response.header, err = readResponseHead(r); err != nil {
			return response, err
		}
	}
	response.body = r
	// No feed begins like a chunk.
	if start, _ := r.Peek(256); chunkSize.Match(start) {
		response.body = httputil.NewChunkedReader(r)
	}
	// List.readDocument unpacks a body that is still gzip.
	if encoding := strings.ToLower(response.header.Get("Content-Encoding")); encoding == "gzip" || encoding == "x-gzip" {
		response.header.Del("Content-Encoding")
	}
	return response, nil
}

func readResponseHead(r *bufio.Reader) (status int, header http.Header, err error) {
	head, err := readHeaderLines(r)
	found := statusLine.FindSubmatch(head)
	if err != nil || found == nil {
		return 0, nil, errNoResponse
	}
	header = http.Header{}
	for line := range strings.Lines(string(head)) {
		if name, value, isField := strings.Cut(line, ":"); isField {
			header.Add(name, strings.TrimSpace(value))
		}
	}
	status, err = strconv.Atoi(string(found[1]))
	return status, header, err
}
