package account_test

import (
	"errors"
	"strconv"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/webhook"
)

func errorOf[T any](_ T, err error) error { return err }

func TestOnlyAnAdministratorExceedsTheLimits(t *testing.T) {
	const most = 2
	e, ctx := enginetest.New(t), t.Context()
	ann := e.AddAccount(t, "ann")
	follow := func(l *library.Library, name string) error {
		return errorOf(l.Import(ctx, enginetest.OPML("https://blog.example/"+name)))
	}
	for limit, add := range map[*model.Limit]func(l *library.Library, name string) error{
		&model.FeedLimit: follow,
		&model.RuleLimit: func(l *library.Library, name string) error { return errorOf(l.AddMute(ctx, name)) },
		&model.ViewLimit: func(l *library.Library, name string) error {
			return l.SaveView(ctx, model.View{Name: name, Query: name})
		},
		&model.ShareLimit: func(l *library.Library, name string) error {
			return errorOf(e.Outputs.AddShare(ctx, l, name, model.Scope{}))
		},
		&model.HookLimit: func(l *library.Library, name string) error {
			return errorOf(e.Webhooks.Add(ctx, l, webhook.Spec{Address: "https://hooks.example/" + name}))
		},
		&model.TokenLimit: func(l *library.Library, name string) error {
			_, _, err := e.Accounts.NewToken(ctx, l.Account().ID, model.ForAPI, name, 0)
			return err
		},
	} {
		stated := *limit
		t.Cleanup(func() { *limit = stated })
		limit.Most = most
		for i := range most {
			check(t, errors.Join(add(ann, strconv.Itoa(i)), add(e.Library, strconv.Itoa(i))))
		}
		check(t, add(e.Library, "more"))
		if err := add(ann, "more"); !errors.Is(err, model.ErrForbidden) {
			t.Errorf("more than %d %s gave %v", most, limit.Things, err)
		}
	}

	// At its limit an account can still change what it has, and replace it.
	check(t, ann.SaveView(ctx, model.View{Name: "0", Query: "changed"}))
	check(t, follow(ann, "0"))
	check(t, ann.Remove(ctx, must(ann.Feeds(ctx))[0].ID))
	check(t, follow(ann, "more"))
}
