package api

import "net/http"

const (
	ok        = http.StatusOK
	created   = http.StatusCreated
	accepted  = http.StatusAccepted
	noContent = http.StatusNoContent
)

var routes = []route{
	operation("GET /entries", ok, "listEntries", call.listEntries, "List or search entries, a page at a time"),
	operation("GET /entries/{key}", ok, "getEntry", call.getEntry, "Get an entry with its text"),
	operation("GET /entries/{key}/thread", ok, "getThread", call.getThread, "List the conversation that an entry is part of"),
	operation("POST /entries/{key}/article", ok, "fetchArticle", call.fetchArticle, "Fetch an entry's whole article from its page"),
	operation("GET /entries/{key}/copies", ok, "getCopies", call.getCopies, "List the same article in other feeds"),
	operation("GET /entries/{key}/history", ok, "getHistory", call.getHistory, "List an entry's revisions, and the words that each changed"),
	operation("GET /entries/{key}/explanation", ok, "explain", call.explain, "Get an entry's aliases, and the reason for each decision about it"),
	operation("GET /entries/{key}/episode", ok, "getEpisode", call.getEpisode, "Get a recording's duration, artwork and transcripts, and how far it was played"),
	operation("GET /entries/{key}/chapters", ok, "getChapters", call.getChapters, "List a recording's chapters, which may have to be fetched"),
	operation("PUT /entries/{key}/played", noContent, "setPlayed", call.setPlayed, "Set how far a recording was played"),
	operation("POST /entries/{key}/split", created, "split", call.split, "Take a revision out as an entry of its own"),
	operation("POST /entries/{key}/merge", ok, "merge", call.merge, "Join two entries of one feed"),
	operation("GET /counts", ok, "getCounts", call.getCounts, "Count the unread, starred and updated entries"),
	operation("GET /changes", ok, "listChanges", call.listChanges, "Read the change log, a page at a time"),

	operation("POST /marks", noContent, "mark", call.mark, "Mark entries read, unread, starred or unstarred"),
	operation("POST /marks/all", ok, "markAllRead", call.markAllRead, "Mark all the entries of a list read"),
	operation("POST /marks/undo", ok, "undoMarkAllRead", call.undo, "Undo marking all read"),

	operation("GET /feeds", ok, "listFeeds", call.listFeeds, "List the subscriptions"),
	operation("POST /feeds", created, "subscribe", call.subscribe, "Subscribe by the address of a feed or page, and make the first poll"),
	operation("POST /preview", ok, "previewFeed", call.previewFeed, "Show what subscribing would give, and store nothing"),
	operation("GET /feeds/{id}", ok, "getFeed", call.getFeed, "Get a subscription with its health"),
	operation("PATCH /feeds/{id}", ok, "editFeed", call.editFeed, "Change a subscription's settings"),
	operation("DELETE /feeds/{id}", noContent, "unsubscribe", call.unsubscribe, "Unsubscribe"),
	operation("POST /feeds/{id}/move", ok, "moveFeed", call.moveFeed, "Give a feed a new address, and keep its history"),
	operation("POST /feeds/{id}/poll", ok, "pollFeed", call.pollFeed, "Poll a feed now"),
	operation("POST /feeds/{id}/older", ok, "fetchOlder", call.fetchOlder, "Take the entries of a feed's older pages, as backlog"),
	operation("GET /feeds/{id}/activity", ok, "getActivity", call.getActivity, "Count a feed's entries by day"),
	operation("POST /poll", ok, "pollAll", call.pollAll, "Poll every feed now"),
	operation("GET /opml", ok, "exportOPML", call.exportOPML, "Export the subscriptions"),
	operation("POST /opml", ok, "importOPML", call.importOPML, "Import subscriptions, which are then polled in the background"),
	operation("POST /import/reader", accepted, "importReader", call.importReader, "Start to import all that another reader's server has"),
	operation("POST /import", accepted, "importAccount", call.importAccount, "Start to import the export of an account"),
	operation("GET /import", ok, "getImport", call.getImport, "Get the progress and report of the last import that was started"),
	operation("GET /export", ok, "exportAccount", call.exportAccount, "Export all that the account has, without the feeds' secrets"),

	operation("GET /folders", ok, "listFolders", call.listFolders, "List the folders"),
	operation("PATCH /folders/{name}", noContent, "renameFolder", call.renameFolder, "Rename a folder"),
	operation("DELETE /folders/{name}", noContent, "dissolveFolder", call.dissolveFolder, "Dissolve a folder, and keep its feeds"),

	operation("GET /views", ok, "listViews", call.listViews, "List the saved views"),
	operation("PUT /views/{name}", noContent, "saveView", call.saveView, "Save a query as a view"),
	operation("DELETE /views/{name}", noContent, "removeView", call.removeView, "Remove a view"),
	operation("GET /rules", ok, "listRules", call.listRules, "List the rules"),
	operation("POST /rules", created, "addRule", call.addRule, "Add a rule that mutes, marks read or stars"),
	operation("POST /rule-preview", ok, "previewRule", call.previewRule, "See what a rule would match, without saving it"),
	operation("DELETE /rules/{id}", noContent, "removeRule", call.removeRule, "Remove a rule"),
	operation("GET /mutes", ok, "listMutes", call.listMutes, "List the mute rules"),
	operation("POST /mutes", created, "addMute", call.addMute, "Keep what a query selects out of the unread list"),
	operation("DELETE /mutes/{id}", noContent, "removeMute", call.removeRule, "Remove a mute rule"),

	operation("GET /shares", ok, "listShares", call.listShares, "List the clean feeds with their secret addresses"),
	operation("POST /shares", created, "addShare", call.addShare, "Give a clean feed a secret address"),
	operation("DELETE /shares/{id}", noContent, "revokeShare", call.revokeShare, "Revoke a clean feed's address"),
	operation("GET /hooks", ok, "listHooks", call.listHooks, "List the webhooks with their health"),
	operation("POST /hooks", created, "addHook", call.addHook, "Add a webhook, and get its secret"),
	operation("DELETE /hooks/{id}", noContent, "removeHook", call.removeHook, "Remove a webhook"),
	operation("POST /hooks/{id}/test", noContent, "testHook", call.testHook, "Send a webhook a made-up entry"),
	operation("POST /hooks/{id}/skip", noContent, "skipChange", call.skipChange, "Drop the change that a failing webhook is stuck at"),
	operation("POST /hooks/{id}/retry", noContent, "retryHook", call.retryHook, "Try a failing webhook again now"),

	operation("GET /account", ok, "getAccount", call.getAccount, "Get the account that the token belongs to"),
	operation("POST /account/password", noContent, "changePassword", call.changePassword, "Change the account's password, and end its logins"),
	operation("GET /tokens", ok, "listTokens", call.listTokens, "List the account's tokens and logins"),
	operation("DELETE /tokens/{id}", noContent, "revokeToken", call.revokeToken, "End a token or a login"),
	operation("GET /users", ok, "listUsers", forAdmin(call.listUsers), "List the accounts, as an administrator"),
	operation("POST /users", created, "addUser", forAdmin(call.addUser), "Add an account, as an administrator"),
	operation("PATCH /users/{id}", ok, "editUser", forAdmin(call.editUser), "Reset an account's password, or disable or enable it, as an administrator"),
	operation("DELETE /users/{id}", noContent, "removeUser", forAdmin(call.removeUser), "Delete an account with all its data, as an administrator"),
	operation("GET /pruning", ok, "getPruning", forAdmin(call.getPruning), "Get the age at which read entries lose their text"),
	operation("PUT /pruning", noContent, "setPruning", forAdmin(call.setPruning), "Set the age at which read entries lose their text"),
}
