package model

// RuleID numbers a rule.
type RuleID int64

// Action is what a rule does to the entries that match it.
type Action string

// The actions.
const (
	MuteAction Action = "mute" // keep out of the unread list while the rule matches
	ReadAction Action = "read" // mark read, once
	StarAction Action = "star" // star, once
)

// Rule acts on the entries that match a query.
type Rule struct {
	ID     RuleID `json:"id"`
	Query  string `json:"query"`
	Action Action `json:"action"`
	// Problem says why a rule from an earlier version matches nothing.
	Problem string `json:"problem,omitempty"`
}

// RulePreview says which of an account's entries a query matches.
type RulePreview struct {
	Matches int
	// Newest has the first few of them.
	Newest []Entry
}

// ParseAction returns the action with that name.
func ParseAction(name string) (Action, error) {
	if action := Action(name); action == MuteAction || action == ReadAction || action == StarAction {
		return action, nil
	}
	return "", Invalidf("%q is not an action; a rule's action is mute, read or star", name)
}
