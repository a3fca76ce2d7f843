package api

import (
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

type rule struct {
	Query string `json:"query" doc:"A search, in the query language."`
}

type viewList struct {
	Views []model.View `json:"views"`
}

func (c call) listViews(none) (viewList, error) {
	views, err := c.library.Views(c.ctx)
	return viewList{frontend.List(views)}, err
}

type namedRule struct {
	nameInPath
	rule
}

func (c call) saveView(in namedRule) (none, error) {
	return none{}, c.library.SaveView(c.ctx, model.View{Name: in.Name, Query: in.Query})
}

func (c call) removeView(in nameInPath) (none, error) {
	return none{}, c.library.RemoveView(c.ctx, in.Name)
}

type ruleList struct {
	Rules []model.Rule `json:"rules"`
}

func (c call) listRules(none) (ruleList, error) {
	rules, err := c.library.Rules(c.ctx)
	return ruleList{frontend.List(rules)}, err
}

type newRule struct {
	rule
	Action   model.Action `json:"action" enum:"mute read star" doc:"Mute holds while an entry matches. Read and star act once, when it arrives."`
	Existing bool         `json:"existing,omitempty" doc:"For read and star: also mark the entries that match now."`
}

func (c call) addRule(in newRule) (model.Rule, error) {
	return c.library.AddRule(c.ctx, in.Action, in.Query, in.Existing)
}

type rulePreview struct {
	Matches int     `json:"matches"`
	Newest  []entry `json:"newest" doc:"The first ten."`
}

func (c call) previewRule(in rule) (rulePreview, error) {
	preview, err := c.library.PreviewRule(c.ctx, in.Query)
	return rulePreview{preview.Matches, c.entriesOf(preview.Newest...)}, err
}

type ruleID struct {
	ID model.RuleID `path:"id"`
}

func (c call) removeRule(in ruleID) (none, error) { return none{}, c.library.RemoveRule(c.ctx, in.ID) }

type muteList struct {
	Mutes []model.Rule `json:"mutes"`
}

func (c call) listMutes(none) (muteList, error) {
	mutes, err := c.library.Mutes(c.ctx)
	return muteList{frontend.List(mutes)}, err
}

func (c call) addMute(in rule) (model.Rule, error) { return c.library.AddMute(c.ctx, in.Query) }
