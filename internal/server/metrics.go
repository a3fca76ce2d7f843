package server

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/maintenance"
	"github.com/idemfeed/idem/internal/model"
)

// metrics counts what this node does. No label names a feed.
type metrics struct {
	registry       *prometheus.Registry
	requests       *prometheus.CounterVec
	requestSeconds *prometheus.HistogramVec
	polls          *prometheus.CounterVec
	pollSeconds    prometheus.Histogram
	changes        *prometheus.CounterVec
}

func newMetrics(database *maintenance.Service) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), statsCollector{database})
	with := promauto.With(registry)
	m := &metrics{
		registry: registry,
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "idem_http_requests_total", Help: "Requests answered."}, []string{"face", "code"}),
		requestSeconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "idem_http_request_duration_seconds", Help: "Time taken to answer a request."}, []string{"face"}),
		polls: with.NewCounterVec(prometheus.CounterOpts{
			Name: "idem_polls_total", Help: "Background polls."}, []string{"outcome"}),
		pollSeconds: with.NewHistogram(prometheus.HistogramOpts{
			Name: "idem_poll_duration_seconds", Help: "Time taken by a background poll.", Buckets: prometheus.ExponentialBuckets(0.025, 2, 12)}),
		changes: with.NewCounterVec(prometheus.CounterOpts{
			Name: "idem_changes_total", Help: "Changes that background polls logged."}, []string{"change"}),
	}
	// Export a zero before the first event, or rate() would miss that event.
	for _, outcome := range []string{"changed", "unchanged", "failed"} {
		m.polls.WithLabelValues(outcome)
	}
	return m
}

func (m *metrics) answered(frontend string, status int, took time.Duration) {
	m.requests.WithLabelValues(frontend, strconv.Itoa(status)).Inc()
	m.requestSeconds.WithLabelValues(frontend).Observe(took.Seconds())
}

func (m *metrics) polled(poll model.Poll, took time.Duration) {
	outcome := "unchanged"
	if poll.Err != nil {
		outcome = "failed"
	} else if len(poll.Changes) > 0 {
		outcome = "changed"
	}
	m.polls.WithLabelValues(outcome).Inc()
	m.pollSeconds.Observe(took.Seconds())
	for _, change := range poll.Changes {
		m.changes.WithLabelValues(string(change.Kind)).Inc()
	}
}

func (m *metrics) handler(gate *auth.Gate, logger *slog.Logger) http.Handler {
	// Serve the node's own metrics even while the database is unreachable.
	page := promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{
		ErrorHandling: promhttp.ContinueOnError, ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelError),
	})
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		account, err := gate.CheckBearer(w, r)
		if err == nil && !account.Admin {
			err = model.Forbiddenf("the metrics cover all accounts, so they need an administrator's token")
		}
		if err != nil {
			status, message := frontend.Explain(logger, r, err)
			http.Error(w, message, status)
			return
		}
		page.ServeHTTP(w, r)
	})
	return mux
}

// statsCollector reads, at each scrape, the figures that all nodes share.
type statsCollector struct{ database *maintenance.Service }

var (
	feedsGauge   = prometheus.NewDesc("idem_feeds", "Subscriptions.", []string{"state"}, nil)
	entriesGauge = prometheus.NewDesc("idem_entries", "Entries of the subscriptions, copies included.", []string{"state"}, nil)
	sparedGauge  = prometheus.NewDesc("idem_duplicates_spared", "Duplicates that a reader which trusts ids would have shown.", nil, nil)
	overdueGauge = prometheus.NewDesc("idem_poll_overdue_seconds", "How long the most overdue feed has waited for its poll.", nil, nil)
)

func (c statsCollector) Describe(out chan<- *prometheus.Desc) {
	for _, gauge := range []*prometheus.Desc{feedsGauge, entriesGauge, sparedGauge, overdueGauge} {
		out <- gauge
	}
}

func (c statsCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	counted, err := c.database.Stats(ctx)
	if err != nil {
		out <- prometheus.NewInvalidMetric(feedsGauge, err)
		return
	}
	gauge := func(desc *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	gauge(feedsGauge, counted.Working, "working")
	gauge(feedsGauge, counted.Failing, "failing")
	gauge(feedsGauge, counted.Gone, "gone")
	gauge(entriesGauge, counted.Unread, "unread")
	gauge(entriesGauge, counted.Entries-counted.Unread, "read")
	gauge(sparedGauge, counted.Spared)
	gauge(overdueGauge, int(counted.Overdue.Seconds()))
}
