package api

import (
	"maps"
	"slices"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
)

type folder struct {
	Name   string `json:"name" doc:"A slash separates levels."`
	Unread int    `json:"unread" doc:"With the folders below it, and each copy once."`
}

type folderList struct {
	Folders []folder `json:"folders"`
}

func (c call) listFolders(none) (folderList, error) {
	counts, err := c.library.Counts(c.ctx)
	folders := []folder{}
	for _, name := range slices.Sorted(maps.Keys(counts.Folders)) {
		folders = append(folders, folder{name, counts.Folders[name]})
	}
	return folderList{folders}, err
}

type nameInPath struct {
	Name string `path:"name" doc:"Write a slash as %2F."`
}

type confirmedName struct {
	nameInPath
	confirmation
}

type renameInput struct {
	confirmedName
	To string `json:"name" doc:"The new name."`
}

func (c call) renameFolder(in renameInput) (none, error) {
	if len(opml.SplitFolder(in.To)) == 0 {
		return none{}, model.Invalidf("a folder needs a name; DELETE dissolves it")
	}
	return none{}, in.library(c).RenameFolder(c.ctx, in.Name, in.To)
}

func (c call) dissolveFolder(in confirmedName) (none, error) {
	return none{}, in.library(c).RenameFolder(c.ctx, in.Name, "")
}
