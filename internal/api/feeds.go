package api

import (
	"time"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

type feedID struct {
	ID model.FeedID `path:"id"`
}

type feedList struct {
	Feeds []model.Subscription `json:"feeds"`
}

func (c call) listFeeds(none) (feedList, error) {
	feeds, err := c.library.Feeds(c.ctx)
	return feedList{frontend.List(feeds)}, err
}

func (c call) getFeed(in feedID) (model.Subscription, error) { return c.library.Feed(c.ctx, in.ID) }

// settings are what an account chooses for a feed. What is left out stays as it is.
type settings struct {
	Title     *string   `json:"title,omitempty" doc:"The empty string brings back the feed's own title."`
	Folders   *[]string `json:"folders,omitempty" doc:"A slash separates levels."`
	Strict    *bool     `json:"strict,omitempty" doc:"Match entries by id alone."`
	Public    *bool     `json:"public,omitempty" doc:"Let shares and hooks pass on the feed's address, and its entries even if it needs a password."`
	UserAgent *string   `json:"user_agent,omitempty"`
	Username  *string   `json:"username,omitempty" doc:"For HTTP Basic authentication. Give it with password; two empty strings remove both."`
	Password  *string   `json:"password,omitempty"`

	Headers         *model.Headers `json:"headers,omitempty" doc:"Secret request headers, such as Cookie. Each replaces the stored one of its name. An empty value removes that one, and an empty object all."`
	Proxy           *string        `json:"proxy,omitempty" doc:"An http, https or socks5 address, which may hold a password."`
	Certificate     *string        `json:"certificate,omitempty" doc:"PEM certificates to trust for this feed."`
	Items           *string        `json:"items,omitempty" doc:"A CSS selector. The address is then a web page, and each match an entry."`
	FullText        *bool          `json:"full_text,omitempty" doc:"Fetch each entry's whole article from its page."`
	Selector        *string        `json:"selector,omitempty" doc:"A CSS selector for the article. It turns full_text on, unless that is given too."`
	Paused          *bool          `json:"paused,omitempty"`
	Hidden          *bool          `json:"hidden,omitempty" doc:"Keep the feed out of the main unread list."`
	IntervalSeconds *int           `json:"interval_seconds,omitempty" min:"0" max:"604800" doc:"The time between polls, at least 60. With 0, Idem chooses it."`
}

func (s settings) parse() (model.Settings, error) {
	parsed := model.Settings{
		Title: s.Title, Folders: s.Folders, Strict: s.Strict, Public: s.Public, UserAgent: s.UserAgent,
		Headers: s.Headers, Proxy: s.Proxy, Certificate: s.Certificate, Items: s.Items, Paused: s.Paused, Hidden: s.Hidden,
		FullText: s.FullText, Selector: s.Selector,
	}
	if s.IntervalSeconds != nil {
		parsed.Interval = new(time.Duration(*s.IntervalSeconds) * time.Second)
	}
	if (s.Username == nil) != (s.Password == nil) {
		return parsed, model.Invalidf("give username and password together")
	}
	if s.Username != nil {
		parsed.Credentials = &model.Credentials{Username: *s.Username, Password: *s.Password}
	}
	return parsed, nil
}

type previewInput struct {
	Address string `json:"feed" doc:"The address of a feed, or of a page that links one."`
	settings
}

type subscribeInput struct {
	confirmation
	previewInput
}

type subscribed struct {
	model.Subscription
	Already bool               `json:"already" doc:"The feed was subscribed to before."`
	Others  []model.LinkedFeed `json:"others,omitempty" doc:"The further feeds that the page links."`
}

func (c call) subscribe(in subscribeInput) (subscribed, error) {
	settings, err := in.parse()
	if err != nil {
		return subscribed{}, err
	}
	added, err := in.library(c).Add(c.ctx, in.Address, settings)
	return subscribed{added.Subscription, added.Already, added.Others}, err
}

type editInput struct {
	feedID
	confirmation
	settings
}

func (c call) editFeed(in editInput) (model.Subscription, error) {
	settings, err := in.parse()
	if err != nil {
		return model.Subscription{}, err
	}
	return in.library(c).Edit(c.ctx, in.ID, settings)
}

func (c call) unsubscribe(in feedID) (none, error) { return none{}, c.library.Remove(c.ctx, in.ID) }

type moveInput struct {
	feedID
	confirmation
	Address string `json:"feed" doc:"The new address of the feed, or of a page that links it. If it is subscribed to already, the two subscriptions become that one, which needs confirm=true."`
}

func (c call) moveFeed(in moveInput) (model.Subscription, error) {
	address, err := c.library.FindMoveTarget(c.ctx, in.ID, in.Address)
	if err != nil {
		return model.Subscription{}, err
	}
	return in.library(c).Move(c.ctx, in.ID, address)
}

type polled struct {
	Changes []model.Change `json:"changes"`
	Error   string         `json:"error,omitempty" doc:"Why the feed could not be fetched or read."`
}

func (c call) pollFeed(in feedID) (polled, error) {
	poll, err := c.library.Refresh(c.ctx, in.ID)
	result := polled{Changes: frontend.List(poll.Changes)}
	if poll.Err != nil {
		result.Error = poll.Err.Error()
	}
	return result, err
}

func (c call) pollAll(none) (model.Summary, error) {
	return c.library.Sync(c.ctx, library.SyncOptions{All: true})
}

type activityQuery struct {
	feedID
	Days int `query:"days" min:"1" max:"3660" default:"30"`
}

type activityList struct {
	Days []model.Activity `json:"days" doc:"Oldest first, in UTC."`
}

func (c call) getActivity(in activityQuery) (activityList, error) {
	if _, err := c.getFeed(in.feedID); err != nil {
		return activityList{}, err
	}
	days, err := c.library.Activity(c.ctx, in.ID, in.Days)
	return activityList{days}, err
}

func (c call) exportOPML(none) (opmlFile, error) {
	return opmlFile{}, frontend.ExportOPML(c.w, c.r, c.library)
}

func (c call) importOPML(opmlFile) (library.Imported, error) {
	return frontend.ImportOPML(c.r, c.library)
}
