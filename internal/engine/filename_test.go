package engine_test

import (
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/engine"
)

func TestAServersAddressIsNoFileName(t *testing.T) {
	for _, name := range []string{"dbname=idem password=sesame", "Host=db;Password=sesame", "postgres:/me:sesame@db/idem", "me:sesame@db:5432", "mysql://me:sesame@db"} {
		if err := engine.CheckFileName(name); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, name := range []string{"idem.db", "me@home.db", `C:\Users\me@work\idem.db`, "/data/user=me/12:00@home.db", "postgres.db"} {
		if err := engine.CheckFileName(name); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
