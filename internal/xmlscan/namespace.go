package xmlscan

import "strings"

// XMLNamespace is the namespace of xml:base and xml:lang.
const XMLNamespace = "http://www.w3.org/XML/1998/namespace"

const xmlnsNamespace = "http://www.w3.org/2000/xmlns/"

// longestNamespace bounds the cost of comparing two names.
const longestNamespace = 2048

// namespaces holds the declarations in force.
type namespaces struct {
	defaultSpace          string
	prefixes              map[string]string
	bindings              []binding       // what each declaration hid, innermost last
	undeclared            map[string]bool // prefixes that were reported
	lastPrefix, lastSpace string          // caches the last lookup in prefixes

	attrsNeedNamespaces bool // the current tag has a declaration or a prefixed attribute
}

type binding struct{ prefix, hidden string }

// Namespace returns the URI that prefix has at the current token, or "".
func (n *namespaces) Namespace(prefix string) string {
	switch prefix {
	case "":
		return n.defaultSpace
	case "xml":
		return XMLNamespace
	}
	if prefix != n.lastPrefix {
		n.lastPrefix, n.lastSpace = prefix, n.prefixes[prefix]
	}
	return n.lastSpace
}

func (n *namespaces) set(prefix, uri string) {
	if prefix == "" {
		n.defaultSpace = uri
		return
	}
	if n.prefixes == nil {
		n.prefixes = map[string]string{}
	}
	n.prefixes[prefix], n.lastPrefix = uri, ""
}

func (n *namespaces) unbind(keep int) {
	for i := len(n.bindings) - 1; i >= keep; i-- {
		n.set(n.bindings[i].prefix, n.bindings[i].hidden)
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
		s.bindings = append(s.bindings, binding{prefix, s.Namespace(prefix)})
		if s.ProperSpace != nil {
			a.Value = s.ProperSpace(a.Value)
		}
		s.set(prefix, a.Value)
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
	space = s.Namespace(prefix)
	if space == "" && !s.undeclared[prefix] {
		if s.undeclared == nil {
			s.undeclared = map[string]bool{}
		}
		s.undeclared[prefix] = true
		s.Report(offset, BadNamespace, "the prefix "+Excerpt(prefix)+" is not declared; add an xmlns:"+Excerpt(prefix)+" attribute")
	}
	return Name{Space: space, Prefix: prefix, Local: local}
}
