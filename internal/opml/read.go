package opml

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/xmlscan"
)

// MaxFolder is the length, in bytes, of the longest folder path that is read.
const MaxFolder = 1024

// The errors of [Read].
var (
	ErrNotOPML = errors.New("not an OPML file")
	ErrBroken  = errors.New("the OPML is broken")
	ErrNoFeeds = errors.New("the OPML lists no feeds")
)

// Warning is a fault that did not stop Read. Its Message never quotes credentials.
type Warning struct {
	Line    int
	Message string
}

func (w Warning) String() string { return fmt.Sprintf("line %d: %s", w.Line, w.Message) }

// Read returns the subscriptions of an OPML file in its order. A feed that is
// listed several times is returned once, with all its folders. An outline whose
// address cannot be polled is left out with a warning.
//
// Read accepts the ill-formed XML that readers export, but fails where feeds
// could be missing or in the wrong folder.
func Read(data []byte) ([]Subscription, []Warning, error) {
	if packing := xmlscan.Packing(data); packing != "" {
		return nil, nil, fmt.Errorf("%w: it is a %s file; unpack it, and import the OPML inside", ErrNotOPML, packing)
	}
	r := reader{
		Scanner:  xmlscan.New(xmlscan.Decode(escapeValues(data), "")),
		indexes:  map[string]int{},
		inFolder: map[membership]bool{},
	}
	if err := r.readRoot(); err != nil {
		return nil, nil, err
	}
	if err := r.readOutlines(); err != nil {
		return nil, nil, err
	}
	if err := r.checkProblems(); err != nil {
		return nil, nil, err
	}
	if len(r.subscriptions) > 0 {
		return r.subscriptions, r.warnings, nil
	}
	if len(r.warnings) > 0 {
		return nil, r.warnings, fmt.Errorf("%w that can be polled (%s)", ErrNoFeeds, r.warnings[0])
	}
	return nil, nil, fmt.Errorf("%w: no outline has an xmlUrl", ErrNoFeeds)
}

type reader struct {
	*xmlscan.Scanner
	subscriptions []Subscription
	warnings      []Warning

	indexes   map[string]int // into subscriptions, by address
	inFolder  map[membership]bool
	addresses int // xmlUrl attributes read
}

type membership struct {
	index  int
	folder string
}

type folder struct {
	name, path string
	commented  bool // within an outline that has isComment="true"
}

// standardAttributes are those of OPML 2.0, in lower case.
var standardAttributes = strings.Fields("text title type xmlurl htmlurl url category description language version created iscomment isbreakpoint")

const itemsAttribute = "idem:items"

func (r *reader) readRoot() error {
	if strings.TrimSpace(r.Text) == "" {
		return fmt.Errorf("%w: it is empty", ErrNotOPML)
	}
	kind := r.Next()
	for kind == xmlscan.Text {
		kind = r.Next()
	}
	if kind == xmlscan.EOF {
		return fmt.Errorf("%w: it has no <opml> element", ErrNotOPML)
	}
	switch strings.ToLower(r.Name.Local) {
	case "opml":
		return nil
	case "rss", "feed", "rdf":
		return fmt.Errorf("%w: it is a feed; subscribe to its address instead", ErrNotOPML)
	}
	return fmt.Errorf("%w: its root element is %q, not \"opml\"", ErrNotOPML, xmlscan.Excerpt(r.Name.String()))
}

func (r *reader) readOutlines() error {
	open := []folder{{}} // for each open element, the folder of what is in it
	for kind := r.Next(); kind != xmlscan.EOF; kind = r.Next() {
		switch kind {
		case xmlscan.Start:
			inside := open[len(open)-1]
			if strings.EqualFold(r.Name.Local, "outline") {
				inside = r.readOutline(inside)
			}
			if len(inside.path) > MaxFolder {
				return r.broken(r.Offset, fmt.Sprintf("a folder's path is longer than the limit of %d bytes", MaxFolder))
			}
			open = append(open, inside)
		case xmlscan.End:
			open = open[:max(len(open)-1, 1)]
		case xmlscan.Text:
			if at := addressAttribute.FindStringIndex(r.Data); at != nil {
				return r.broken(r.Offset+at[0], "a feed's address stands outside any tag")
			}
		}
	}
	if err := r.Err(); err != nil {
		return fmt.Errorf("%w: %w", ErrBroken, err)
	}
	return nil
}

// readOutline reads the current outline, and returns the folder of its children.
func (r *reader) readOutline(parent folder) folder {
	address, ok := r.attr("xmlUrl")
	if ok {
		r.addresses++
	}
	link := r.value("url")
	kind := strings.ToLower(r.value("type"))
	if address == "" && (kind == "rss" || kind == "atom") {
		address = link
	}
	name := cmp.Or(r.value("text"), r.value("title"))
	if parent.commented || strings.EqualFold(r.value("isComment"), "true") {
		if address != "" {
			r.warn(r.Offset, fmt.Sprintf("left out %s, which is commented out (isComment)", label(name)))
		}
		return folder{commented: true}
	}
	if address != "" {
		r.subscribe(address, parent)
		return parent
	}

	if link != "" || r.value("htmlUrl") != "" {
		r.warn(r.Offset, fmt.Sprintf("%s has no feed address (xmlUrl), and is not subscribed to", label(name)))
	}
	switch {
	case name == "":
		return parent
	case parent.path == "":
		return folder{name: name, path: JoinFolder(name)}
	default:
		return folder{name: name, path: parent.path + "/" + JoinFolder(name)}
	}
}

func (r *reader) subscribe(written string, parent folder) {
	// The text is what the person sees and edits (OPML 2.0). An exporter that
	// has no name puts the address there, credentials and all.
	var title string
	for _, name := range []string{r.value("text"), r.value("title")} {
		if title == "" && name != written {
			title = name
		}
	}
	address, err := fetch.ParseAddress(written)
	if err == nil && strings.ContainsRune(written, '\uFFFD') {
		err = errors.New("its address is not in the file's encoding")
	}
	if err != nil {
		r.warn(r.Offset, fmt.Sprintf("left out %s: %v", label(title), err))
		return
	}

	index, known := r.indexes[address.URL]
	if !known {
		index = len(r.subscriptions)
		r.indexes[address.URL] = index
		r.subscriptions = append(r.subscriptions, Subscription{URL: address.URL})
	}
	s := &r.subscriptions[index]
	s.Title = cmp.Or(s.Title, title)
	if site, err := fetch.ParseAddress(r.value("htmlUrl")); err == nil {
		s.SiteURL = cmp.Or(s.SiteURL, site.URL)
	}
	if s.Username == "" && s.Password == "" {
		s.Username, s.Password = address.Username, address.Password
	}
	for _, attr := range r.Attrs {
		if name := attr.String(); name == itemsAttribute {
			s.Items = cmp.Or(s.Items, attr.Value)
		} else if !slices.Contains(standardAttributes, strings.ToLower(name)) {
			if s.Attributes == nil {
				s.Attributes = map[string]string{}
			}
			s.Attributes[name] = cmp.Or(s.Attributes[name], attr.Value)
		}
	}

	r.addToFolder(index, parent.path)
	// Some readers repeat the folder's name here, commas and slashes included.
	if categories := r.value("category"); strings.TrimPrefix(categories, "/") != parent.name {
		for category := range strings.SplitSeq(categories, ",") {
			r.addToFolder(index, JoinFolder(SplitFolder(category)...))
		}
	}
}

// addToFolder puts a subscription into a folder, once.
func (r *reader) addToFolder(index int, path string) {
	if len(path) > MaxFolder {
		r.warn(r.Offset, fmt.Sprintf("left out a category that is longer than the limit of %d bytes", MaxFolder))
	} else if key := (membership{index, path}); path != "" && !r.inFolder[key] {
		r.inFolder[key] = true
		r.subscriptions[index].Folders = append(r.subscriptions[index].Folders, path)
	}
}

func label(name string) string {
	if name == "" || strings.Contains(name, "://") {
		return "an outline"
	}
	return fmt.Sprintf("%q", xmlscan.Excerpt(name))
}

// attr returns an attribute of the current element, in whatever case it is spelled.
func (r *reader) attr(name string) (string, bool) {
	for _, attr := range r.Attrs {
		if attr.Prefix == "" && strings.EqualFold(attr.Local, name) {
			return strings.TrimSpace(attr.Value), true
		}
	}
	return "", false
}

func (r *reader) value(name string) string {
	value, _ := r.attr(name)
	return value
}

var (
	addressAttribute = regexp.MustCompile(`(?i)xmlUrl\s*=`)
	comment          = regexp.MustCompile(`(?s)<!--.*?-->`)
)

// checkProblems sorts the faults in the XML into harmless and fatal ones.
func (r *reader) checkProblems() error {
	if r.Truncated() {
		return r.broken(len(r.Text), "the file is cut short")
	}
	first := map[xmlscan.Fault]xmlscan.Problem{}
	for _, problem := range r.Problems() {
		if _, seen := first[problem.Fault]; !seen {
			first[problem.Fault] = problem
		}
	}
	if problem, ok := first[xmlscan.BadNesting]; ok {
		return r.broken(problem.Offset, problem.Message)
	}
	// A stray or missing quote can swallow an address. The scanner's message
	// is not passed on, since it might quote that address.
	if problem, ok := first[xmlscan.BadSyntax]; ok {
		if len(addressAttribute.FindAllStringIndex(comment.ReplaceAllString(r.Text, ""), -1)) > r.addresses {
			return r.broken(problem.Offset, "a tag or a quote is out of place, so that a feed's address cannot be read")
		}
	}
	if problem, ok := first[xmlscan.BadEncoding]; ok {
		r.warn(problem.Offset, problem.Message+"; names may be garbled unless the file is saved as UTF-8")
	}
	return nil
}

func (r *reader) broken(offset int, cause string) error {
	line, _ := r.Position(offset)
	return fmt.Errorf("%w at line %d: %s; correct it, or export it again", ErrBroken, line, cause)
}

func (r *reader) warn(offset int, message string) {
	line, _ := r.Position(offset)
	r.warnings = append(r.warnings, Warning{line, message})
}
