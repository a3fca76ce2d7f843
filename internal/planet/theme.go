package planet

import (
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

//go:embed template
var embedded embed.FS

func builtIn() fs.FS {
	directory, _ := fs.Sub(embedded, "template") // it fails only for a malformed name
	return directory
}

// theme is a parsed template: its pages, and the files that are copied as they are.
type theme struct {
	pages  *template.Template
	assets files
}

// CopyTemplate writes the built-in template to a directory. It overwrites nothing.
func CopyTemplate(directory string) error {
	if err := os.CopyFS(directory, builtIn()); err != nil {
		return fmt.Errorf("cannot copy the template: %w", err)
	}
	return nil
}

// loadTheme reads the built-in template, and replaces its files with those of the custom one, if there is one.
func loadTheme(custom string) (theme, error) {
	all := files{}
	if err := all.read(builtIn()); err != nil {
		return theme{}, err
	}
	if err := all.readCustom(custom); err != nil {
		return theme{}, fmt.Errorf("cannot read the template: %w", err)
	}
	t := theme{pages: template.New("").Funcs(template.FuncMap{"hue": hue}), assets: files{}}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if path.Dir(name) != "." || path.Ext(name) != ".html" {
			t.assets[name] = all[name]
			continue
		}
		text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), all[name])
		if err != nil || !utf8.Valid(text) {
			return theme{}, fmt.Errorf("the template %s is not UTF-8; save it in that encoding", name)
		}
		if _, err := t.pages.New(name).Parse(string(text)); err != nil {
			return theme{}, err
		}
	}
	return t, nil
}

func (f files) readCustom(name string) error {
	if name == "" {
		return nil
	}
	info, err := os.Stat(name)
	switch {
	case err != nil:
	case info.IsDir():
		err = f.read(os.DirFS(name))
	default:
		f[indexFile], err = os.ReadFile(name)
	}
	return err
}

// read adds the files of a directory, except hidden ones such as .git.
func (f files) read(directory fs.FS) error {
	return fs.WalkDir(directory, ".", func(name string, file fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
		case hidden && file.IsDir():
			return fs.SkipDir
		case !hidden && !file.IsDir():
			f[name], err = fs.ReadFile(directory, name)
		}
		return err
	})
}

// hue gives a name an angle on the colour wheel.
func hue(name string) uint64 { return xxh3.HashString(name) % 360 }
