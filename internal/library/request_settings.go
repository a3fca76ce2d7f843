package library

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/schedule"
	"github.com/idemfeed/idem/internal/scrape"
	"github.com/idemfeed/idem/internal/store"
)

// The limits, in bytes, on what is stored with a feed and read at each poll.
const (
	maxHeaders     = 16 << 10
	maxCertificate = 64 << 10
)

// CheckInterval checks a chosen time between polls. 0 leaves the choice to Idem.
func CheckInterval(interval time.Duration) error {
	if interval != 0 && (interval < schedule.MinOwnInterval || interval > schedule.MaxOwnInterval) {
		return model.Invalidf("an interval must be between 1 minute and 7 days")
	}
	return nil
}

// checkPollSettings checks the settings that say how and when a feed is requested.
func checkPollSettings(settings model.Settings) (err error) {
	if settings.Interval != nil {
		if err := CheckInterval(*settings.Interval); err != nil {
			return err
		}
	}
	if settings.Headers != nil {
		for name, value := range *settings.Headers {
			if strings.Contains(name, ":") {
				return model.Invalidf("the name of a header cannot hold a colon")
			}
			if _, _, err := fetch.ParseHeader(name + ":" + value); err != nil {
				return model.Invalidf("%w", err)
			}
		}
	}
	if given(settings.Proxy) {
		_, err = fetch.ParseProxy(*settings.Proxy)
	}
	if err == nil && given(settings.Certificate) {
		if len(*settings.Certificate) > maxCertificate {
			return model.Invalidf("a certificate can have at most %d KiB", maxCertificate>>10)
		}
		_, err = fetch.ParseCertificates([]byte(*settings.Certificate))
	}
	if err == nil && given(settings.Items) {
		err = scrape.CheckSelector(*settings.Items)
	}
	if err != nil {
		return model.Invalidf("%w", err)
	}
	return nil
}

func given(text *string) bool { return text != nil && strings.TrimSpace(*text) != "" }

// withRequestSettings returns the settings of the feed at an address with the
// choices applied. A choice that checkPollSettings refuses removes the setting.
func withRequestSettings(wanted store.FeedSettings, address string, settings model.Settings) store.FeedSettings {
	if settings.Credentials != nil || settings.Headers != nil {
		if !fetch.SharesCredentials(wanted.CredentialsFor, address) { // those of a former host must not reach this one
			wanted.Credentials, wanted.Headers, wanted.CredentialsFor = model.Credentials{}, "", address
		}
		if c, old := settings.Credentials, wanted.Credentials; c != nil && settings.MergeCredentials {
			wanted.Credentials = model.Credentials{Username: cmp.Or(c.Username, old.Username), Password: cmp.Or(c.Password, old.Password)}
		} else if c != nil {
			wanted.Credentials = *c
		}
		if settings.Headers != nil {
			wanted.Headers = mergeHeaders(wanted.Headers, *settings.Headers)
		}
		if wanted.Credentials == (model.Credentials{}) && wanted.Headers == "" {
			wanted.CredentialsFor = ""
		}
	}
	if settings.Proxy != nil {
		wanted.Proxy = ""
		if proxy, err := fetch.ParseProxy(*settings.Proxy); err == nil {
			wanted.Proxy = proxy.String()
		}
	}
	if settings.Certificate != nil {
		wanted.Certificate, _ = fetch.ParseCertificates([]byte(*settings.Certificate))
	}
	if settings.Items != nil {
		wanted.Items = strings.TrimSpace(*settings.Items)
	}
	return wanted
}

// ParseHeaders reads lines of "Name: value" as a person types them. It joins the
// values of a repeated name.
func ParseHeaders(text string) (model.Headers, error) {
	headers := model.Headers{}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		name, value, err := fetch.ParseHeader(line)
		switch {
		case err != nil:
			return nil, model.Invalidf("%w", err)
		case headers[name] == "":
			headers[name] = value
		case name == "Cookie":
			headers[name] += "; " + value
		default:
			headers[name] += ", " + value
		}
	}
	return headers, nil
}

// mergeHeaders applies changes as model.Settings.Headers describes.
func mergeHeaders(stored store.HeaderLines, changes model.Headers) store.HeaderLines {
	if len(changes) == 0 {
		return ""
	}
	merged := maps.Collect(stored.All())
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if canonical, value, err := fetch.ParseHeader(name + ":" + changes[name]); err == nil {
			merged[canonical] = value
		}
	}
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		if merged[name] != "" {
			lines.WriteString(name + ": " + merged[name] + "\n")
		}
	}
	return store.HeaderLines(lines.String())
}
