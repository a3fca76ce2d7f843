package scoring

// Feature is one kind of evidence. match/features.go computes them.
//
// A value is unique if no other row of the document has it. A row's name is its
// unique id, or its unique link if the ids do not disagree. A difference counts
// less the more of the document's other entries show it too.
type Feature int

// The features.
const (
	Bias Feature = iota // always 1

	SameID            // unique
	SameOwnID         // unique, and more than a copy of the link
	SimilarID         // the same but for its host or fragment
	OtherID           // and more than a copy of the link
	OtherIDAmongKept  // while other entries kept theirs
	SameLink          // unique
	SharedLink        // the same, and other rows have it too
	SimilarLink       // the same last segment or article number, and unique
	OtherLink         // x
	NameInGrowingFeed // the same name, where new entries get new names
	SpecificName      // the same name, and it has a number or the title's words
	AllRenamed        // the id or link changed, as the other entries' did
	SameFile          // the enclosure, unique
	OtherFile         // x

	SimilarTitle     // beyond the likeness of the neighbours' titles
	OtherTitle       // x
	TitleNumbers     // the same title with other numbers
	SimilarText      // without what the neighbours' texts have too
	LongText         // similar, and long
	SameText         // unique
	OtherText        // x
	TextNumbers      // the same text with other numbers
	OtherWords       // words stand in the place of others in a short title or text
	OwnTextLeftEarly // x
	LinkNumbers      // x
	NothingShared    // x
	OtherPictures    // x
	OtherAuthor      // x
	SameWording      // link, title, text and file unchanged; the date too, unless all dates moved

	SameTime     // unique, and more precise than the hour
	SameDate     // x
	ShiftedDate  // as by another time zone
	LaterDate    // later than all that the feed has had
	DateDistance // the logarithm of the days between the dates

	SameNeighbours // as in the last document
	LeftEarly      // the entry vanished while older ones stayed
	Absent         // the entry was not in the last document
	Age            // the logarithm of the days since the entry was new

	FeatureCount
)

// Sign is the side that a feature's weight must be on. Fixing it keeps the fit
// from learning the accidents of a few feeds.
type Sign float64

// The signs.
const (
	For     Sign = 1
	Against Sign = -1
)

// Features gives the name and sign of each feature.
var Features = [FeatureCount]struct {
	Name string
	Sign Sign
}{
	Bias:              {"Bias", Against},
	SameID:            {"SameID", For},
	SameOwnID:         {"SameOwnID", For},
	SimilarID:         {"SimilarID", For},
	OtherID:           {"OtherID", Against},
	OtherIDAmongKept:  {"OtherIDAmongKept", Against},
	SameLink:          {"SameLink", For},
	SharedLink:        {"SharedLink", For},
	SimilarLink:       {"SimilarLink", For},
	OtherLink:         {"OtherLink", Against},
	NameInGrowingFeed: {"NameInGrowingFeed", For},
	SpecificName:      {"SpecificName", For},
	AllRenamed:        {"AllRenamed", For},
	SameFile:          {"SameFile", For},
	OtherFile:         {"OtherFile", Against},
	SimilarTitle:      {"SimilarTitle", For},
	OtherTitle:        {"OtherTitle", Against},
	TitleNumbers:      {"TitleNumbers", Against},
	SimilarText:       {"SimilarText", For},
	LongText:          {"LongText", For},
	SameText:          {"SameText", For},
	OtherText:         {"OtherText", Against},
	TextNumbers:       {"TextNumbers", Against},
	OtherWords:        {"OtherWords", Against},
	OwnTextLeftEarly:  {"OwnTextLeftEarly", For},
	LinkNumbers:       {"LinkNumbers", Against},
	NothingShared:     {"NothingShared", Against},
	OtherPictures:     {"OtherPictures", Against},
	OtherAuthor:       {"OtherAuthor", Against},
	SameWording:       {"SameWording", For},
	SameTime:          {"SameTime", For},
	SameDate:          {"SameDate", For},
	ShiftedDate:       {"ShiftedDate", For},
	LaterDate:         {"LaterDate", Against},
	DateDistance:      {"DateDistance", Against},
	SameNeighbours:    {"SameNeighbours", For},
	LeftEarly:         {"LeftEarly", For},
	Absent:            {"Absent", Against},
	Age:               {"Age", Against},
}
