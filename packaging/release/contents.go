package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra/doc"

	"github.com/idemfeed/idem/internal/cli"
)

// build is one version for one system.
type build struct{ version, system, processor string }

func (b build) program() string {
	if b.system == "windows" {
		return "idem.exe"
	}
	return "idem"
}

// archive returns the name and bytes of the build's archive.
func (b build) archive() (string, []byte, error) {
	stage, err := os.MkdirTemp("", "idem-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage) //nolint:errcheck // it is only scratch space
	date, err := commitTime()
	if err != nil {
		return "", nil, err
	}
	name := fmt.Sprintf("idem_%s_%s_%s", b.version, b.system, b.processor)
	folder := filepath.Join(stage, name)
	if err := b.compile(folder); err != nil {
		return "", nil, err
	}
	if err := errors.Join(b.addDocuments(folder), b.addLicences(folder), b.addHelp(folder, date)); err != nil {
		return "", nil, err
	}
	pack, extension := packTar, ".tar.gz"
	if b.system == "windows" {
		pack, extension = packZip, ".zip"
	}
	var archive bytes.Buffer
	err = pack(&archive, members(os.DirFS(stage), name+"/"+b.program()), date)
	return name + extension, archive.Bytes(), err
}

func commitTime() (time.Time, error) {
	output, err := exec.Command("git", "log", "-1", "--format=%ct").Output()
	if err != nil {
		return time.Time{}, fmt.Errorf("a release is built from a git checkout: %w", err)
	}
	seconds, err := strconv.ParseInt(strings.TrimSpace(string(output)), 10, 64)
	return time.Unix(seconds, 0).UTC(), err
}

func (b build) goTool(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+b.system, "GOARCH="+b.processor)
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

func (b build) compile(folder string) error {
	_, err := b.goTool("build", "-trimpath", "-o", filepath.Join(folder, b.program()),
		"-ldflags=-s -w -X github.com/idemfeed/idem/internal/version.release="+b.version, "./cmd/idem")
	return err
}

func (b build) addDocuments(folder string) error {
	files := []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE"}
	if b.system == "linux" {
		files = append(files, "packaging/idem.service")
	}
	var errs []error
	for _, file := range files {
		errs = append(errs, copyFile(file, filepath.Join(folder, filepath.Base(file))))
	}
	for _, tree := range []string{"docs", "examples"} {
		errs = append(errs, os.CopyFS(filepath.Join(folder, tree), os.DirFS(tree)))
	}
	return errors.Join(errs...)
}

// addLicences adds the notices of the modules that the program links, which
// their licences ask to be passed on with it.
func (b build) addLicences(folder string) error {
	output, err := b.goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/idem")
	if err != nil {
		return err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(output)))) {
		module, source, _ := strings.Cut(strings.TrimSpace(line), " ")
		files, err := os.ReadDir(source)
		if err != nil {
			return err
		}
		for _, file := range files {
			if !isNotice(file.Name()) || file.IsDir() {
				continue
			}
			if err := copyFile(filepath.Join(source, file.Name()), filepath.Join(folder, "licences", module, file.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func isNotice(name string) bool {
	name = strings.ToUpper(name)
	return strings.Contains(name, "LICEN") || strings.HasPrefix(name, "COPYING") || strings.HasPrefix(name, "NOTICE")
}

// addHelp adds the man pages and shell completions.
func (b build) addHelp(folder string, date time.Time) error {
	man, completions := filepath.Join(folder, "man"), filepath.Join(folder, "completions")
	if err := errors.Join(os.Mkdir(man, 0o755), os.Mkdir(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Date: &date, Source: "Idem " + b.version, Manual: "Idem manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "idem.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_idem")),
		root.GenFishCompletionFile(filepath.Join(completions, "idem.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "idem.ps1")))
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o644)
}
