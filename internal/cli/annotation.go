package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/internal/terminal"
	"github.com/idemfeed/idem/internal/xmlscan"
)

func addGitHubFlag(cmd *cobra.Command) *bool {
	github := cmd.Flags().Bool("github", false, "print the findings as annotations for GitHub Actions")
	markConflicting(cmd, "github", "json")
	return github
}

// annotation is a finding in the form of a workflow command of GitHub Actions.
type annotation struct {
	severity check.Severity
	// file is empty if the document is not a file. line and column are then ignored.
	file           string
	line, column   int
	title, message string
}

var (
	escapeAnnotationData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeAnnotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (a *app) printAnnotation(n annotation) {
	place := ""
	if n.file != "" {
		place = fmt.Sprintf("file=%s,line=%d,col=%d,", escapeAnnotationProperty.Replace(workspacePath(n.file)), n.line, n.column)
	}
	a.printf("::%s %stitle=%s::%s\n", n.severity, place, escapeAnnotationProperty.Replace(n.title), escapeAnnotationData.Replace(terminal.Clean(n.message)))
}

// workspacePath returns a path from the repository's root, as GitHub needs it.
func workspacePath(file string) string {
	if absolute, err := filepath.Abs(file); err == nil && os.Getenv("GITHUB_WORKSPACE") != "" {
		if inside, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(inside) {
			file = inside
		}
	}
	return filepath.ToSlash(filepath.Clean(file))
}

// file returns the path of a document that is a regular file, and otherwise "".
func (doc document) file() string {
	if doc.modified.IsZero() {
		return ""
	}
	return doc.name
}

type position struct{ line, column int }

// entryPositions returns where each entry of a feed starts.
func entryPositions(doc document) (positions []position) {
	source := xmlscan.Decode(doc.data, doc.charset)
	add := func(offset int) {
		line, column := source.Position(offset)
		positions = append(positions, position{line, column})
	}
	if strings.HasPrefix(strings.TrimSpace(source.Text), "{") {
		visitJSONItems(source.Text, add)
		return positions
	}
	s := xmlscan.New(source)
	for kind := s.Next(); kind != xmlscan.EOF; kind = s.Next() {
		if kind == xmlscan.Start && (s.Name.Local == "item" && s.Name.Prefix == "" && s.Depth() <= 3 || s.Name.Local == "entry" && s.Depth() <= 2) {
			add(s.Offset)
			s.Skip()
		}
	}
	return positions
}

// visitJSONItems calls visit with the offset of each item, up to the first syntax error.
func visitJSONItems(text string, visit func(offset int)) {
	decoder := json.NewDecoder(strings.NewReader(text))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var value json.RawMessage
		if name, _ := decoder.Token(); name != "items" {
			err = decoder.Decode(&value)
			continue
		}
		_, _ = decoder.Token() // After a syntax error, Decode fails too.
		for decoder.More() && decoder.Decode(&value) == nil {
			visit(int(decoder.InputOffset()) - len(bytes.TrimSpace(value)))
		}
		return
	}
}
