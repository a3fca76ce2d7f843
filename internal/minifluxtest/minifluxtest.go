// Package minifluxtest runs a real Miniflux on loopback, for tests and benchmarks.
package minifluxtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
)

// User and Password log in to Miniflux as its administrator.
const (
	User     = "ann"
	Password = "open sesame"
)

// Server is a running Miniflux.
type Server struct {
	URL, APIKey string
}

// Start runs Miniflux on a PostgreSQL database until the test ends. It polls only
// on request, and can reach nothing but loopback.
func Start(tb testing.TB, database string) *Server {
	tb.Helper()
	program, proxy := enginetest.Program(tb, "miniflux.app"), enginetest.NewOrigin(tb).URL
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	s := &Server{URL: "http://" + listener.Addr().String()}
	var log bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), program)
	cmd.Stderr, cmd.Env = &log, []string{
		"DATABASE_URL=" + database, "RUN_MIGRATIONS=1", "CREATE_ADMIN=1", "ADMIN_USERNAME=" + User, "ADMIN_PASSWORD=" + Password,
		"LISTEN_ADDR=" + listener.Addr().String(), "BASE_URL=" + s.URL, "DISABLE_SCHEDULER_SERVICE=1", "FETCHER_ALLOW_PRIVATE_NETWORKS=1",
		"HTTP_PROXY=" + proxy, "HTTPS_PROXY=" + proxy,
	}
	if err := errors.Join(listener.Close(), cmd.Start()); err != nil {
		tb.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait(); close(ended) }()
	tb.Cleanup(func() { <-ended })
	for {
		answer, err := s.Request("POST /v1/api-keys", []byte(`{"description": "Idem"}`))
		var key struct{ Token string }
		if err == nil && json.Unmarshal(answer, &key) == nil {
			s.APIKey = key.Token
			return s
		}
		select {
		case err := <-ended:
			tb.Fatalf("Miniflux ended: %v\n%s", err, &log)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Request sends a request such as "GET /v1/entries" to the API, and returns the answer.
func (s *Server) Request(request string, body []byte) ([]byte, error) {
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequest(method, s.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if r.Header.Set("X-Auth-Token", s.APIKey); s.APIKey == "" {
		r.SetBasicAuth(User, Password)
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s %s", request, response.Status, answer)
	}
	return answer, err
}
