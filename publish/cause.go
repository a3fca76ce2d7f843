package publish

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
)

// idChange is an entry that readers will take for a new one.
type idChange struct {
	index         int
	before, after *feed.Entry
}

// cause is what explains the changes of one or more ids.
type cause struct {
	message string
	indexes []int
}

// groupByCause returns the causes, the commonest first.
func groupByCause(changes []idChange) []cause {
	keys, replacements, counts := make([]causeKey, len(changes)), make([]string, len(changes)), map[string]int{}
	for i, c := range changes {
		keys[i] = causeKey{hadID: c.before.ID != "", hasID: c.after.ID != ""}
		if before, after := readerID(c.before), readerID(c.after); keys[i].hadID == keys[i].hasID {
			keys[i].clause, replacements[i] = explain(before, after), replacement(before, after)
			counts[replacements[i]]++
		}
	}
	var causes []cause
	place := map[causeKey]int{}
	for i, k := range keys {
		// Any two ids differ by some replacement. It is a cause only if it recurs.
		if k.clause == "" && counts[replacements[i]] > 1 {
			k.clause = replacements[i]
		}
		if _, seen := place[k]; !seen {
			place[k], causes = len(causes), append(causes, cause{})
		}
		causes[place[k]].indexes = append(causes[place[k]].indexes, changes[i].index)
	}
	for k, i := range place {
		causes[i].message = k.describe(len(causes[i].indexes))
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return len(b.indexes) - len(a.indexes) })
	return causes
}

// causeKey is what the changes with one cause have in common.
type causeKey struct {
	hadID, hasID bool
	clause       string
}

func (k causeKey) describe(n int) string {
	ids := count(n, "id", "ids")
	switch {
	case k.hadID && !k.hasID:
		return count(n, "entry lost its id", "entries lost their ids")
	case k.hasID && !k.hadID:
		return count(n, "entry that readers knew by its link was given another id", "entries that readers knew by their links were given other ids")
	case !k.hasID:
		ids = count(n, "link that stands in for a missing id", "links that stand in for missing ids")
	}
	if k.clause == "" {
		return ids + " changed"
	}
	return k.clause + " in " + ids
}

var (
	webAddress = regexp.MustCompile(`^(?i:(https?))://([^/?#]+)(.*)$`)
	tagURI     = regexp.MustCompile(`^tag:([^,]+),(\d{4})([^:]*):(.*)$`)
)

// explain returns the cause as a clause, or "" if it is none of the usual ones.
func explain(before, after string) string {
	if a, b := webAddress.FindStringSubmatch(before), webAddress.FindStringSubmatch(after); a != nil && b != nil && a[3] == b[3] {
		if a[2] == b[2] {
			return a[1] + " became " + b[1]
		}
		if a[1] == b[1] {
			return a[2] + " became " + b[2]
		}
		return a[1] + "://" + a[2] + " became " + b[1] + "://" + b[2]
	}
	if a, b := tagURI.FindStringSubmatch(before), tagURI.FindStringSubmatch(after); a != nil && b != nil && a[4] == b[4] {
		switch {
		case a[1] != b[1]:
			return "the tag's authority " + a[1] + " became " + b[1]
		case a[2] != b[2] && a[3] == b[3]:
			return "the year in the tag moved"
		}
		return "the date in the tag moved"
	}
	var differences []string
	for _, difference := range feedid.Compare(before, after).Differences {
		differences = append(differences, string(difference))
	}
	if len(differences) > 0 {
		return "there is a change of " + strings.Join(differences, " and of ")
	}
	if strings.HasPrefix(before, "urn:uuid:") && strings.HasPrefix(after, "urn:uuid:") {
		return "one UUID replaced another"
	}
	return ""
}

// idPiece splits an id into its origin, words and single marks.
var idPiece = regexp.MustCompile(`^\w+://[^/]+|[\pL\pN]+|.`)

// replacement says what two ids have in the place of each other: around the
// entry's own name, which is taken to be the last long word that both have.
func replacement(before, after string) string {
	const mostPieces, longWord = 200, 4
	a, b := idPiece.FindAllString(before, mostPieces), idPiece.FindAllString(after, mostPieces)
	a, b = trimCommon(a, b)
	for i, piece := range slices.Backward(a) {
		if j := slices.Index(b, piece); j >= 0 && len(piece) >= longWord {
			return replaced(trimCommon(a[:i], b[:j])) + " and " + replaced(trimCommon(a[i:], b[j:]))
		}
	}
	return replaced(a, b)
}

func trimCommon(a, b []string) ([]string, []string) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

func replaced(a, b []string) string {
	switch removed, added := strings.Join(a, ""), strings.Join(b, ""); {
	case removed == "":
		return fmt.Sprintf("%q was added", added)
	case added == "":
		return fmt.Sprintf("%q was dropped", removed)
	default:
		return fmt.Sprintf("%q became %q", removed, added)
	}
}
