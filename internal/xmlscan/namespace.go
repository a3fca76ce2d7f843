package xmlscan

import (
	"slices"
	"strings"
)

// XMLNamespace is the namespace of xml:base and xml:lang.
const XMLNamespace = "http://www.w3.org/XML/1998/namespace"

const xmlnsNamespace = "http://www.w3.org/2000/xmlns/"

// longestNamespace bounds the cost of comparing two names.
const longestNamespace = 2048

// namespaces holds the declarations in force.
type namespaces struct {
	defaultSpace namespace
	prefixes     map[string]*namespace
	last         *namespace // the one of prefixes that was used last
	bindings     []binding  // innermost last

	attrsNeedNamespaces bool // the current tag has a declaration or a prefixed attribute
}

// namespace is what a prefix means at the current token.
type namespace struct {
	prefix, uri     string
	written, proper string // the last declaration, before and after ProperSpace
	reported        bool   // as undeclared
}

// binding is a declaration, with the URI that it hides until its element ends.
type binding struct {
	*namespace
	hidden string
}

// Namespace returns the URI that prefix has at the current token, or "".
func (n *namespaces) Namespace(prefix string) string { return n.lookup(prefix).uri }

func (n *namespaces) lookup(prefix string) *namespace {
	if prefix == "" {
		return &n.defaultSpace
	}
	if n.last == nil || n.last.prefix != prefix {
		if n.last = n.prefixes[prefix]; n.last == nil {
			n.last = &namespace{prefix: prefix}
			n.prefixes[prefix] = n.last
		}
	}
	return n.last
}

func (n *namespaces) unbind(keep int) {
	for _, b := range slices.Backward(n.bindings[keep:]) {
		b.uri = b.hidden
	}
	n.bindings = n.bindings[:keep]
}

func (s *Scanner) bind(prefix string, a *Attr) {
	switch {
	case a.Local != "xmlns" && !IsLocalName(prefix):
		s.Report(a.Offset, BadNamespace, Excerpt(a.Local)+" is not a valid namespace declaration")
	case prefix == "xmlns" || a.Value == xmlnsNamespace || (prefix == "xml") != (a.Value == XMLNamespace):
		s.Report(a.Offset, BadNamespace, Excerpt(a.Local)+" binds a reserved prefix or namespace")
	case prefix != "" && a.Value == "":
		s.Report(a.Offset, BadNamespace, Excerpt(a.Local)+" declares an empty namespace")
	case len(a.Value) > longestNamespace:
		s.Report(a.Offset, BadNamespace, Excerpt(a.Local)+" declares a namespace beyond the limit of 2048 bytes")
		a.Value = Excerpt(a.Value)
		fallthrough
	default:
		ns := s.lookup(prefix)
		if ns.written != a.Value {
			if ns.written, ns.proper = a.Value, a.Value; s.ProperSpace != nil {
				ns.proper = s.ProperSpace(a.Value)
			}
		}
		s.bindings = append(s.bindings, binding{ns, ns.uri})
		ns.uri = ns.proper
	}
}

// resolveAttrs applies and removes a tag's namespace declarations, and gives
// its attributes their namespaces.
func (s *Scanner) resolveAttrs() {
	kept, prefixed := 0, 0
	for i := range s.Attrs {
		a := &s.Attrs[i]
		if rest, ok := strings.CutPrefix(a.Local, "xmlns"); ok && (rest == "" || rest[0] == ':') {
			s.bind(strings.TrimPrefix(rest, ":"), a)
			continue
		}
		if kept != i {
			s.Attrs[kept] = *a
		}
		kept++
	}
	s.Attrs = s.Attrs[:kept]
	for i := range s.Attrs {
		if a := &s.Attrs[i]; strings.IndexByte(a.Local, ':') >= 0 {
			a.Name = s.resolve(a.Local, "", a.Offset)
			prefixed++
		}
	}
	if prefixed > 1 {
		s.dropRepeatedAttrs() // two prefixes may name one namespace
	}
}

func (s *Scanner) dropRepeatedAttrs() {
	const few = 12 // comparing each pair beats a map up to here
	var seen map[Name]bool
	if len(s.Attrs) > few {
		seen = make(map[Name]bool, len(s.Attrs))
	}
	kept := 0
	for i := range s.Attrs {
		a, repeated := &s.Attrs[i], false
		if seen != nil {
			repeated = seen[a.expanded()]
			seen[a.expanded()] = true
		} else {
			for j := range kept {
				repeated = repeated || s.Attrs[j].Local == a.Local && s.Attrs[j].expanded() == a.expanded()
			}
		}
		if repeated {
			s.Report(a.Offset, BadSyntax, "attribute "+Excerpt(a.String())+" is repeated")
			continue
		}
		if kept != i {
			s.Attrs[kept] = *a
		}
		kept++
	}
	s.Attrs = s.Attrs[:kept]
}

// expanded returns the name without a prefix that its namespace makes redundant.
func (n Name) expanded() Name {
	if n.Space != "" {
		n.Prefix = ""
	}
	return n
}

// resolve splits a name that has a colon. space is the namespace of a name
// without a prefix.
func (s *Scanner) resolve(name, space string, offset int) Name {
	colon := strings.IndexByte(name, ':')
	prefix, local := name[:colon], name[colon+1:]
	if prefix == "" || !startsName(local) || strings.IndexByte(local, ':') >= 0 {
		s.Report(offset, BadNamespace, Excerpt(name)+" is not a valid qualified name")
		return Name{Space: space, Local: name, Malformed: true}
	}
	ns := s.lookup(prefix)
	if ns.uri == "" && !ns.reported {
		ns.reported = true
		s.Report(offset, BadNamespace, "the prefix "+Excerpt(prefix)+" is not declared; add an xmlns:"+Excerpt(prefix)+" attribute")
	}
	return Name{Space: ns.uri, Prefix: prefix, Local: local}
}
