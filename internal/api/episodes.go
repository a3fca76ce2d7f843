package api

import (
	"time"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

func (c call) getEpisode(in entryKey) (model.Episode, error) {
	found, err := c.library.Entry(c.ctx, in.Key)
	if err != nil {
		return model.Episode{}, err
	}
	return c.library.Episode(c.ctx, found)
}

type playedInput struct {
	entryKey
	Seconds float64 `json:"played_seconds" max:"3600000" doc:"Where playing goes on. It is stored in whole seconds."`
}

func (c call) setPlayed(in playedInput) (none, error) {
	return none{}, c.library.SetPlayed(c.ctx, in.Key, time.Duration(in.Seconds*float64(time.Second)))
}

type chapterList struct {
	Chapters []model.Chapter `json:"chapters"`
}

func (c call) getChapters(in entryKey) (chapterList, error) {
	chapters, err := c.library.Chapters(c.ctx, in.Key)
	return chapterList{frontend.List(chapters)}, err
}
