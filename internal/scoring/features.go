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

	NameInGrowingFeed // the same name, in a feed whose new entries get new names
	SpecificName      // the same id or a similar link, with a number or the title's words in it
	OtherID           // the ids differ, and are more than copies of the links
	OtherLink         // the links differ
	LinkNumbers       // the links have other numbers, and the row is not dated earlier or to the same minute
	SameFile          // the same enclosure, and it is unique
	OtherFile         // the enclosures differ

	SimilarTitle // the likeness of the titles, if no other title is as like
	OtherTitle   // 1 less that likeness
	TitleNumbers // the same title with other numbers, unless the other values show them to be a count
	SimilarText  // the likeness of the texts, without what the neighbours have too
	OtherText    // 1 less that likeness
	OtherWords   // words stand in the place of others, in a title or short text
	OtherAuthor  // the bylines differ
	SameWording  // nothing differs but the id, and what differs in the other entries too

	SameDate       // the same date, and it is unique
	LaterDate      // the row is dated as a new entry would be
	Age            // the logarithm of the time since the entry was new, unless the dates or the wording agree, or most links changed
	SameNeighbours // the rows before and after are the entry's neighbours of the last document
	LeftEarly      // the entry has vanished while older ones stayed
	Absent         // the entry was not in the last document, and its wording differs or is not unique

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
	NameInGrowingFeed: {"NameInGrowingFeed", For},
	SpecificName:      {"SpecificName", For},
	OtherID:           {"OtherID", Against},
	OtherLink:         {"OtherLink", Against},
	LinkNumbers:       {"LinkNumbers", Against},
	SameFile:          {"SameFile", For},
	OtherFile:         {"OtherFile", Against},
	SimilarTitle:      {"SimilarTitle", For},
	OtherTitle:        {"OtherTitle", Against},
	TitleNumbers:      {"TitleNumbers", Against},
	SimilarText:       {"SimilarText", For},
	OtherText:         {"OtherText", Against},
	OtherWords:        {"OtherWords", Against},
	OtherAuthor:       {"OtherAuthor", Against},
	SameWording:       {"SameWording", For},
	SameDate:          {"SameDate", For},
	LaterDate:         {"LaterDate", Against},
	Age:               {"Age", Against},
	SameNeighbours:    {"SameNeighbours", For},
	LeftEarly:         {"LeftEarly", For},
	Absent:            {"Absent", Against},
}
