package account_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var browser = account.Login{Purpose: model.ForLogin, Client: "browser"}

func TestPasswords(t *testing.T) {
	accounts, ctx := enginetest.New(t).Accounts, t.Context()
	ann := must(accounts.Add(ctx, account.Draft{Name: "ann", Password: "caf\u00e9"}))
	must(accounts.Add(ctx, account.Draft{Name: "bob"}))
	for _, test := range []struct {
		name, password string
		want           bool
	}{{"Ann", "cafe\u0301", true}, {"ann", "cafe", false}, {"bob", "", false}, {"nobody", "", false}} {
		if got := must(must(accounts.Candidate(ctx, test.name)).Accepts(ctx, test.password)); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
	for _, password := range []string{"", " ", "a\x00b", "\xff", strings.Repeat("x", 1025)} {
		if err := accounts.SetPassword(ctx, ann.ID, password); !errors.Is(err, model.ErrInvalid) {
			t.Errorf("%.10q gave %v", password, err)
		}
	}

	checked := must(accounts.Candidate(ctx, "ann"))
	check(t, accounts.SetPassword(ctx, ann.ID, "new"))
	if _, err := accounts.LogIn(ctx, checked, browser); !errors.Is(err, model.ErrForbidden) {
		t.Errorf("a login whose password changed while it was checked gave %v", err)
	}
}

func TestOnlyAChangeOfTheConfiguredPasswordReplacesTheOwnersOwn(t *testing.T) {
	accounts, ctx := enginetest.New(t).Accounts, t.Context()
	logIn := func() string { return must(accounts.LogIn(ctx, must(accounts.Candidate(ctx, "ann")), browser)) }
	start := func(password, login string, wantStored, wantLogin bool) {
		t.Helper()
		owner := must(accounts.ConfigureOwner(ctx, "", password))
		_, err := accounts.Authenticate(ctx, login, "", model.ForLogin)
		if owner.Name != "ann" || owner.HasPassword != wantStored || (err == nil) != wantLogin {
			t.Errorf("with %q the owner is %+v, and the login gives %v", password, owner, err)
		}
	}
	must(accounts.ConfigureOwner(ctx, "Ann", ""))
	start("first", logIn(), false, true)
	check(t, accounts.SetPassword(ctx, model.OwnerID, "her own"))
	login := logIn()
	start("first", login, true, true)
	start("", login, true, true)
	start("second", login, false, false)

	must(accounts.Add(ctx, account.Draft{Name: "bob"}))
	if _, err := accounts.ConfigureOwner(ctx, "bob", ""); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("giving the owner another account's name gave %v", err)
	}
}

func TestAnAdministratorCannotTakeOverTheOwner(t *testing.T) {
	accounts, ctx := enginetest.New(t).Accounts, t.Context()
	bob := must(accounts.Add(ctx, account.Draft{Name: "bob", Admin: true}))
	admin := must(accounts.AdministeredBy(bob))
	for _, id := range []model.AccountID{model.OwnerID, bob.ID} {
		for i, err := range []error{admin.ResetPassword(ctx, id, "taken"), admin.SetDisabled(ctx, id, true), admin.Remove(ctx, id)} {
			if !errors.Is(err, model.ErrForbidden) {
				t.Errorf("attempt %d on account %d gave %v", i, id, err)
			}
		}
	}
}

func TestTheLastUseIsRecorded(t *testing.T) {
	now := enginetest.Epoch
	accounts, ctx := enginetest.Open(t, enginetest.Database(t), engine.Options{Now: func() time.Time { return now }}).Accounts, t.Context()
	login := must(accounts.LogIn(ctx, must(accounts.Candidate(ctx, "idem")), browser))
	now = now.Add(time.Hour)
	for deadline := time.Now().Add(time.Minute); !must(accounts.Authenticate(ctx, login, "", model.ForLogin)).Used.Equal(now); {
		if time.Now().After(deadline) {
			t.Fatal("the last use is still the login's time")
		}
	}
}
