package xmlscan

import (
	"slices"
	"strings"
)

// notAfterTagName marks the bytes after a name that show it to be text, as in
// <ann@example.org>, Map<K,V> and if(a<b).
var notAfterTagName = [256]bool{'@': true, ',': true, ';': true, '(': true, ')': true, '[': true, '+': true, '*': true, '&': true, '|': true}

func (s *Scanner) startTag() Kind {
	text := s.Text
	i, hasColon := qualifiedNameEnd(text, s.pos+1)
	name := text[s.pos+1 : i]
	if name == "" || i < len(text) && notAfterTagName[text[i]] || name[len(name)-1] == ':' && strings.HasPrefix(text[i:], "//") {
		return s.notMarkup(i)
	}
	s.Attrs, s.attrsNeedNamespaces = s.Attrs[:0], false
	for {
		next := skipSpace(text, i)
		switch {
		case next == len(text):
			return s.cutShort()
		case text[next] == '>':
			s.pos = next + 1
			return s.push(name, hasColon)
		case strings.HasPrefix(text[next:], "/>"):
			s.pos = next + 2
			s.empty = true
			return s.push(name, hasColon)
		case text[next] == '<':
			return s.notMarkup(next)
		case len(s.Attrs) == MaxAttrs:
			s.err = ErrTooManyAttrs
			return EOF
		}
		i = s.attribute(next, next > i)
	}
}

// attribute reads the attribute at start, and returns where it ends.
func (s *Scanner) attribute(start int, spaced bool) int {
	text := s.Text
	end, hasColon := qualifiedNameEnd(text, start)
	if end == start {
		s.Report(start, BadSyntax, "unexpected character in a tag")
		for end++; end < len(text) && !isSpace(text[end]) && text[end] != '<' && text[end] != '>' && text[end] != '/'; {
			end++
		}
		return end
	}
	if !spaced {
		s.Report(start, BadSyntax, "no space before an attribute")
	}
	name, value := text[start:end], ""
	s.attrsNeedNamespaces = s.attrsNeedNamespaces || hasColon || name == "xmlns"
	if i := skipSpace(text, end); i < len(text) && text[i] == '=' {
		value, end = s.attributeValue(skipSpace(text, i+1))
	} else if i < len(text) {
		s.Report(start, BadSyntax, "attribute "+Excerpt(name)+" has no value")
	}
	s.Attrs = append(s.Attrs, Attr{Name: Name{Local: name}, Value: value, Offset: start})
	return end
}

var attributeSpaces = strings.NewReplacer("\n", " ", "\t", " ")

func (s *Scanner) attributeValue(start int) (value string, end int) {
	text := s.Text
	if start == len(text) {
		return "", start
	}
	quote := text[start]
	if quote != '"' && quote != '\'' {
		s.Report(start, BadSyntax, "attribute value without quotes")
		for end = start; end < len(text) && !isSpace(text[end]) && text[end] != '>' && text[end] != '<' && !strings.HasPrefix(text[end:], "/>"); {
			end++
		}
		return s.unescape(text[start:end], start, false), end
	}
	start++
	if end = plainValueEnd(text, start, quote); end < len(text) && text[end] == quote {
		return text[start:end], end + 1
	}
	raw, after, _ := strings.Cut(text[start:], text[start-1:start])
	end = len(text) - len(after)
	if less := strings.IndexByte(raw, '<'); less >= 0 {
		// Unless the tag can continue after the quote, it opens a later value.
		fits := after != "" && (isSpace(after[0]) || after[0] == '>' || strings.HasPrefix(after, "/>"))
		if greater := strings.IndexByte(raw[:less], '>'); greater >= 0 && !fits {
			s.Report(start-1, BadSyntax, "attribute value without a closing quote")
			raw = strings.TrimSuffix(raw[:greater], "/")
			end = start + len(raw)
		} else {
			s.Report(start+less, BadSyntax, `"<" in an attribute value; write "&lt;"`)
		}
	}
	return s.unescape(attributeSpaces.Replace(raw), start, false), end
}

func (s *Scanner) push(name string, hasColon bool) Kind {
	if len(s.open) == MaxDepth {
		s.err, s.empty = ErrTooDeep, false
		return EOF
	}
	if len(s.open) == 0 && s.rooted {
		s.Report(s.Offset, BadSyntax, "a second root element, <"+Excerpt(name)+">")
	}
	s.rooted = true
	s.open = append(s.open, element{s.Offset, s.Offset + len("<") + len(name), len(s.bindings)})
	if s.openNames != nil {
		s.openNames[strings.ToLower(name)]++
	}
	if len(s.Attrs) > 1 {
		s.dropRepeatedAttrs()
	}
	if s.attrsNeedNamespaces {
		s.resolveAttrs()
	}
	if hasColon {
		s.Name = s.resolve(name, s.defaultSpace.uri, s.Offset)
	} else {
		s.Name = Name{Space: s.defaultSpace.uri, Local: name}
	}
	return Start
}

func (s *Scanner) pop() {
	top := s.innermost()
	if len(s.bindings) > top.bindings {
		s.unbind(top.bindings)
	}
	if s.openNames != nil {
		s.openNames[strings.ToLower(s.nameOf(top))]--
	}
	s.open = s.open[:len(s.open)-1]
}

// closeAt reads the end tag of the innermost element, if that is at offset and
// spelt exactly as its start tag.
func (s *Scanner) closeAt(offset int) bool {
	name, rest := s.nameOf(s.innermost()), s.Text[offset:]
	end := len("</") + len(name)
	if end >= len(rest) || rest[end] != '>' || rest[:2] != "</" || rest[2:end] != name {
		return false
	}
	s.Offset, s.pos, s.Implied = offset, offset+end+1, false
	s.pop()
	return true
}

func (s *Scanner) endTag() Kind {
	if len(s.open) > 0 && s.closeAt(s.pos) {
		return End
	}
	text, start := s.Text, s.pos+2
	end := nameEnd(text, start)
	name := text[start:end]
	end = skipSpace(text, end)
	switch {
	case end == len(text):
		return s.cutShort()
	case name == "":
		return s.notMarkup(start)
	case text[end] == '>':
		end++
	default:
		s.Report(end, BadSyntax, "the end tag </"+Excerpt(name)+`> lacks its ">"`)
	}
	s.pos = end
	index := s.findOpen(name)
	if index < 0 {
		s.Report(s.Offset, BadNesting, "the end tag </"+Excerpt(name)+"> closes nothing")
		return EOF
	}
	if opened := s.nameOf(s.open[index]); opened != name {
		s.Report(s.Offset, BadNesting, "<"+Excerpt(opened)+"> is closed by </"+Excerpt(name)+">")
	}
	s.closing = len(s.open) - index
	return s.closeUnclosed()
}

// findOpen returns the index of the innermost open element of that name,
// whatever its case, or -1.
func (s *Scanner) findOpen(name string) int {
	lower := strings.ToLower(name)
	if s.openNames != nil && s.openNames[lower] == 0 {
		return -1
	}
	for i, e := range slices.Backward(s.open) {
		if strings.ToLower(s.nameOf(e)) == lower {
			return i
		}
	}
	s.openNames = map[string]int{}
	for _, e := range s.open {
		s.openNames[strings.ToLower(s.nameOf(e))]++
	}
	return -1
}

// closeUnclosed gives one of the Ends that an end tag stands for. All but the
// last are implied.
func (s *Scanner) closeUnclosed() Kind {
	s.closing--
	if s.Implied = s.closing > 0; s.Implied {
		s.reportUnclosed(s.innermost())
	}
	s.pop()
	return End
}

func (s *Scanner) reportUnclosed(e element) {
	if s.unclosed == nil {
		s.unclosed = map[int]bool{}
	}
	s.unclosed[e.offset] = true
	s.Report(e.offset, BadNesting, "<"+Excerpt(s.nameOf(e))+"> is never closed")
}

// Unclosed returns the offsets of the elements so far whose End was implied.
func (s *Scanner) Unclosed() map[int]bool { return s.unclosed }

// Unread takes back the current Start, and closes the element around it, whose
// end tag the caller knows to be missing. Next then gives that Start again.
func (s *Scanner) Unread() {
	s.pop()
	s.reportUnclosed(s.innermost())
	s.pop()
	s.pos, s.empty = s.Offset, false
}
