package api

import (
	"github.com/idemfeed/idem/internal/face"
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
	return viewList{face.List(views)}, err
}

type namedRule struct {
	named
	rule
}

func (c call) saveView(in namedRule) (none, error) {
	return none{}, c.library.SaveView(c.ctx, model.View{Name: in.Name, Query: in.Query})
}

func (c call) removeView(in named) (none, error) { return none{}, c.library.RemoveView(c.ctx, in.Name) }

type muteList struct {
	Mutes []model.Mute `json:"mutes"`
}

func (c call) listMutes(none) (muteList, error) {
	mutes, err := c.library.Mutes(c.ctx)
	return muteList{face.List(mutes)}, err
}

func (c call) addMute(in rule) (model.Mute, error) { return c.library.AddMute(c.ctx, in.Query) }

type muteID struct {
	ID model.MuteID `path:"id"`
}

func (c call) removeMute(in muteID) (none, error) { return none{}, c.library.RemoveMute(c.ctx, in.ID) }
