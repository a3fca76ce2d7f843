package cli

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/internal/fetch"
)

// onlineWorkers limits the concurrent requests, over all hosts.
const onlineWorkers = 8

// checkResources requests a podcast's files, and adds the findings to the report. A feed
// from a public server cannot cause a request to a private address.
func checkResources(ctx context.Context, client *fetch.Client, report *check.Report, reach fetch.Reach) error {
	findings, seen := make([][]check.Finding, len(report.Resources)), map[string]bool{}
	var group errgroup.Group
	group.SetLimit(onlineWorkers)
	for i, resource := range report.Resources {
		if seen[resource.URL] { // a duplicate, as when every episode has the show's artwork
			continue
		}
		seen[resource.URL] = true
		group.Go(func() error {
			request := fetch.Request{URL: resource.URL, Resource: fetch.Other, Reach: reach}
			head := answerOf(client.Head(ctx, request))
			request.FirstBytes = resource.FirstBytes()
			findings[i] = resource.Check(head, answerOf(client.Get(ctx, request)))
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	report.Findings = append(report.Findings, slices.Concat(findings...)...)
	slices.SortStableFunc(report.Findings, func(a, b check.Finding) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return nil
}

func answerOf(response *fetch.Response, err error) check.Answer {
	if err != nil {
		return check.Answer{Err: err}
	}
	size := response.Header.Get("Content-Length")
	if response.Status == http.StatusPartialContent {
		_, size, _ = strings.Cut(response.Header.Get("Content-Range"), "/")
	}
	length, err := strconv.ParseInt(size, 10, 64)
	if err != nil {
		length = -1
	}
	return check.Answer{Status: response.Status, Type: response.ContentType, Length: length, Body: response.Body}
}
