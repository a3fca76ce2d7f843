package importer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
)

// minifluxFilters are lines such as "EntryTitle=(?i)advert".
type minifluxFilters struct {
	Block string `json:"block_filter_entry_rules"`
	Keep  string `json:"keep_filter_entry_rules"`
}

// minifluxOptions are a feed's settings, from the API or from OPML attributes.
type minifluxOptions struct {
	minifluxFilters
	// Blocklist and Keeplist are regular expressions.
	Blocklist string `json:"blocklist_rules"`
	Keeplist  string `json:"keeplist_rules"`
	Crawler   bool   `json:"crawler"`
	Scraper   string `json:"scraper_rules"`
	UserAgent string `json:"user_agent"`
	Cookie    string `json:"cookie"`
	Proxy     string `json:"proxy_url"`
	Disabled  bool   `json:"disabled"`
	Hidden    bool   `json:"hide_globally"`

	// Idem has nothing like the rest.
	Rewrite       string `json:"rewrite_rules"`
	URLRewrite    string `json:"urlrewrite_rules"`
	Apprise       string `json:"apprise_service_urls"`
	Webhook       string `json:"webhook_url"`
	Ntfy          bool   `json:"ntfy_enabled"`
	Pushover      bool   `json:"pushover_enabled"`
	ServerProxy   bool   `json:"fetch_via_proxy"`
	AnyCert       bool   `json:"allow_self_signed_certificates"`
	IgnoreCache   bool   `json:"ignore_http_cache"`
	IgnoreUpdates bool   `json:"ignore_entry_updates"`
	NoHTTP2       bool   `json:"disable_http2"`
	NoPlayer      bool   `json:"no_media_player"`
}

// setAttribute sets the option of an OPML attribute, and reports whether it knows that one.
func (o *minifluxOptions) setAttribute(name, value string) bool {
	if text := map[string]*string{
		"blockfilterentryrules": &o.Block, "keepfilterentryrules": &o.Keep, "blocklistrules": &o.Blocklist, "keeplistrules": &o.Keeplist,
		"scraperrules": &o.Scraper, "useragent": &o.UserAgent, "rewriterules": &o.Rewrite, "urlrewriterules": &o.URLRewrite,
	}[strings.ToLower(name)]; text != nil {
		*text = value
		return true
	}
	flag := map[string]*bool{
		"crawler": &o.Crawler, "disabled": &o.Disabled, "hideglobally": &o.Hidden, "fetchviaproxy": &o.ServerProxy,
		"allowselfsignedcertificates": &o.AnyCert, "ignorehttpcache": &o.IgnoreCache, "ignoreentryupdates": &o.IgnoreUpdates,
		"disablehttp2": &o.NoHTTP2, "nomediaplayer": &o.NoPlayer,
	}[strings.ToLower(name)]
	isSet, err := strconv.ParseBool(value)
	if flag == nil || err != nil {
		return false
	}
	*flag = isSet
	return true
}

// unsupported names the options that are set and cannot be carried over. It quotes no address, which may be secret.
func (o minifluxOptions) unsupported() (names []string) {
	add := func(isSet bool, name string) {
		if isSet {
			names = append(names, name)
		}
	}
	add(o.Rewrite != "", fmt.Sprintf("the rewrite rules %.200q", o.Rewrite))
	add(o.URLRewrite != "", fmt.Sprintf("the URL rewrite rules %.200q", o.URLRewrite))
	add(o.Apprise != "" || o.Webhook != "" || o.Ntfy || o.Pushover, "its notifications (add a hook)")
	add(o.ServerProxy && o.Proxy == "", `"fetch via proxy" (give the feed a proxy)`)
	add(o.AnyCert, `"allow self-signed certificates" (give the feed the certificate to trust)`)
	add(o.IgnoreCache, `"ignore HTTP cache"`)
	add(o.IgnoreUpdates, `"ignore entry updates"`)
	add(o.NoHTTP2, `"disable HTTP/2"`)
	add(o.NoPlayer, `"no media player"`)
	return names
}

// addWithOptions adds a feed, and reports whether it has keep rules of its own
// besides userKeep, those for all feeds.
func (s *Source) addWithOptions(f Feed, o minifluxOptions, userKeep []string) (hasKeepRules bool) {
	f.UserAgent, f.Proxy, f.Paused, f.Hidden = o.UserAgent, o.Proxy, o.Disabled, o.Hidden
	if f.FullText, f.Selector = o.Crawler, o.Scraper; o.Cookie != "" {
		f.Headers = model.Headers{"Cookie": o.Cookie}
	}
	if names := o.unsupported(); len(names) > 0 {
		s.warnf("%s: not carried over: %s", f.Label(), strings.Join(names, "; "))
	}

	own := s.translateFilters(f.Label(), o.minifluxFilters)
	f.Mutes = anyOf(append(own.block, s.translateList(f.Label(), o.Blocklist)...))
	// Miniflux keeps what matches any keep rule, and consults the keeplist only if there is none.
	keep := own.keep
	if hasKeepRules = len(keep) > 0; hasKeepRules {
		keep = slices.Concat(userKeep, keep)
	} else if len(userKeep) == 0 {
		keep = s.translateList(f.Label(), o.Keeplist)
	}
	if len(keep) > 0 {
		f.Mutes = append(f.Mutes, noneOf(keep))
	}
	s.Feeds = append(s.Feeds, f)
	return hasKeepRules
}

// addUserRules adds the rules for all feeds. The keep rules leave out the feeds that have more of them.
func (s *Source) addUserRules(user filterClauses, exceptFeeds []string) {
	queries := anyOf(user.block)
	if len(user.keep) > 0 {
		clauses := []string{noneOf(user.keep)}
		for _, address := range exceptFeeds {
			clauses = append(clauses, "-feed:"+query.Quote(address))
		}
		queries = append(queries, strings.Join(clauses, " "))
	}
	for _, text := range queries {
		s.Rules = append(s.Rules, model.Rule{Action: model.MuteAction, Query: text})
	}
}

// clausesPerRule keeps a rule readable, and within the limits of a query.
const clausesPerRule = 10

// anyOf returns queries that together match what any of the clauses does.
func anyOf(clauses []string) (queries []string) {
	for some := range slices.Chunk(clauses, clausesPerRule) {
		queries = append(queries, strings.Join(some, " OR "))
	}
	return queries
}

func noneOf(clauses []string) string { return "-(" + strings.Join(clauses, " OR ") + ")" }

// filterClauses are minifluxFilters in Idem's query language, a clause for each line.
type filterClauses struct{ block, keep []string }

// translateFilters leaves out, with a warning, the lines that match nothing in Miniflux either.
func (s *Source) translateFilters(owner string, filters minifluxFilters) filterClauses {
	translate := func(lines string) (clauses []string) {
		for line := range strings.Lines(lines) {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			clause := translateFilter(line)
			if clause == "" {
				s.warnf("%s: not carried over: the rule %.200q, which is not valid", owner, line)
				continue
			}
			if clauses = append(clauses, clause); strings.HasPrefix(line, "EntryDate") && strings.Contains(line, "max-age:") {
				s.warnf("%s: the rule %.200q now also applies to entries that reach that age later", owner, line)
			}
		}
		return clauses
	}
	return filterClauses{block: translate(filters.Block), keep: translate(filters.Keep)}
}

// translateList returns the clause for a blocklist or keeplist, if there is a valid one.
func (s *Source) translateList(owner, pattern string) []string {
	if pattern == "" {
		return nil
	}
	if _, err := regexp.Compile(pattern); err != nil {
		s.warnf("%s: not carried over: the rule %.200q, which is not valid", owner, pattern)
		return nil
	}
	return []string{query.FormatPattern(pattern, query.Title, query.URL, query.Author, query.Category)}
}

var filterFields = map[string]query.Field{
	"EntryTitle": query.Title, "EntryURL": query.URL, "EntryCommentsURL": query.Comments,
	"EntryContent": query.HTML, "EntryAuthor": query.Author, "EntryTag": query.Category,
}

// translateFilter returns the clause for one line, or "" if the line is not valid.
func translateFilter(line string) string {
	name, value, _ := strings.Cut(line, "=")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if name == "EntryDate" {
		return translateDate(value)
	}
	field, known := filterFields[name]
	if _, err := regexp.Compile(value); !known || err != nil || value == "" {
		return ""
	}
	return query.FormatPattern(value, field)
}

func translateDate(condition string) string {
	isDay := func(text string) bool {
		_, err := time.Parse(time.DateOnly, text)
		return err == nil
	}
	kind, value, _ := strings.Cut(condition, ":")
	from, to, _ := strings.Cut(value, ",")
	switch {
	case condition == "future":
		return "is:future"
	case (kind == "before" || kind == "after") && isDay(value):
		return condition
	case kind == "between" && isDay(from) && isDay(to):
		return "(after:" + from + " before:" + to + ")"
	case kind != "max-age":
		return ""
	}
	if days, isDays := strings.CutSuffix(value, "d"); isDays {
		if _, err := strconv.ParseUint(days, 10, 16); err == nil {
			return "before:" + value
		}
	} else if age, err := time.ParseDuration(value); err == nil && age > 0 {
		return fmt.Sprintf("before:%.0fh", math.Ceil(age.Hours())) // in a query, m means months
	}
	return ""
}
