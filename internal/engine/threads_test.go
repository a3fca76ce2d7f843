package engine_test

import (
	"fmt"
	"testing"

	"github.com/idemfeed/idem/internal/model"
)

const comments = "https://comments.example/feed"

func replyTo(parent string, reply item) item {
	reply.XML = fmt.Sprintf(`<thr:in-reply-to ref="%s"/>`, parent)
	return reply
}

// thread formats each post as its key and depth.
func (f *fixture) thread(key model.Key) string {
	f.t.Helper()
	thread, err := f.Thread(f.ctx, key)
	f.ok(err)
	formatted := ""
	for _, post := range thread {
		formatted += fmt.Sprintf("%d@%d ", post.Entry.Key, post.Depth)
	}
	return formatted
}

func TestAThreadSpansFeedsWhicheverComesFirst(t *testing.T) {
	f := newFixture(t)
	parent := post("blog.example", 0)
	first := replyTo(parent.ID, post("comments.example", 1))
	f.poll(comments, replyTo(parent.ID, post("comments.example", 3)), replyTo(first.ID, post("comments.example", 2)), first)
	equal(t, "before the parent", f.thread(1), "1@0 2@1 ")
	equal(t, "a reply to nothing known", f.thread(3), "")

	f.poll(blog, parent)
	for key := range model.Key(4) {
		equal(t, "the thread", f.thread(key+1), "4@0 1@1 2@2 3@1 ")
	}
}

func TestRepliesFollowAliasesAndMerges(t *testing.T) {
	f := newFixture(t)
	parent, sibling := post("blog.example", 0), post("blog.example", 1)
	renamed := parent
	renamed.ID = "urn:new:0"
	f.poll(blog, sibling, parent)
	f.poll(blog, sibling, renamed)
	f.poll(comments, replyTo(sibling.ID, post("comments.example", 4)),
		replyTo(renamed.ID, post("comments.example", 3)), replyTo(parent.ID, post("comments.example", 2)))
	equal(t, "the thread", f.thread(1), "1@0 3@1 4@1 ")

	_, err := f.Merge(f.ctx, 1, 2)
	f.ok(err)
	equal(t, "the thread after a merge", f.thread(5), "1@0 3@1 4@1 5@1 ")
}

func TestThreadsSurviveCycles(t *testing.T) {
	f := newFixture(t)
	a, b, c, alone := post("c.example", 0), post("c.example", 1), post("c.example", 2), post("c.example", 3)
	f.poll(comments, replyTo(alone.ID, alone), replyTo(b.ID, c), replyTo(a.ID, b), replyTo(c.ID, a))
	equal(t, "a cycle of three", f.thread(1), "2@0 3@1 1@2 ")
	equal(t, "a reply to itself", f.thread(4), "")
}

func TestAnEntryWithAnotherFeedsIDGetsNoReplies(t *testing.T) {
	f := newFixture(t)
	parent, forgery := post("blog.example", 0), post("hostile.example", 0)
	forgery.ID = parent.ID
	f.poll(hostile, forgery)
	f.poll(blog, parent)
	f.poll(comments, replyTo(parent.ID, post("comments.example", 1)))
	equal(t, "the thread", f.thread(3), "2@0 3@1 ")
	equal(t, "the impostor's", f.thread(1), "")
}
