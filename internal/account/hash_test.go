package account

import (
	"errors"
	"runtime"
	"testing"
)

func TestAHashOfTheReferenceImplementationMatches(t *testing.T) {
	// printf 'low tide' | argon2 harbour-salt -id -t 3 -k 64 -p 2 -e
	const hash = "$argon2id$v=19$m=64,t=3,p=2$aGFyYm91ci1zYWx0$dqEcSRuTnwSuu6egzEwKyuU/khSXphxgxZ/sHaM4Puw"
	for password, want := range map[string]bool{"low tide": true, "high tide": false} {
		if got, err := matchesHash(t.Context(), password, hash); got != want || err != nil {
			t.Errorf("%q gives %v, %v", password, got, err)
		}
	}
	for _, damaged := range []string{"x", hashPrefix + "m=64,t=0,p=1$$", hashPrefix + "m=64,t=1,p=1$!$"} {
		if _, err := matchesHash(t.Context(), "", damaged); !errors.Is(err, errDamagedHash) {
			t.Errorf("%q gives %v", damaged, err)
		}
	}
}

// The memory that argon2id fills shows that it ran, without timing it.
func TestAMissingHashTakesTheWorkOfAWrongPassword(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	matches, err := matchesHash(t.Context(), "", "")
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 10; matches || err != nil || used < uint64(newHashCost.kibibytes) {
		t.Errorf("got %v, %v with %d KiB", matches, err, used)
	}
}
