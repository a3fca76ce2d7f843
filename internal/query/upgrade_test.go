package query

import (
	"testing"
	"time"
)

func TestUpgradeQuotesOnlyAQueryThatNoLongerParses(t *testing.T) {
	for released, want := range map[string]string{
		`title:ferry -(ebb OR flood)`:           `title:ferry -(ebb OR flood)`,
		`title: x`:                              `"title:" "x"`,
		`-has:bees OR_ feed:"A \"b\"" is:read`:  `-"has:bees" "OR_" feed:"A \"b\"" is:"read"`,
		`(text: OR ferr*) --verbose “low tide”`: `"text:" OR "ferr*)"* "--verbose" “low tide”`,
		`/a(b/ after:7d`:                        `"/a(b/" after:"7d"`,
	} {
		got := Upgrade(released)
		if _, err := Parse(got, time.Now()); got != want || err != nil {
			t.Errorf("%s became %s (%v), want %s", released, got, err, want)
		}
	}
}
