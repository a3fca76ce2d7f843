package archive

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// AddGit adds each version that a file has had in the history of a repository's
// HEAD, also under earlier names, at its commit's author date. It runs git.
func (l *List) AddGit(ctx context.Context, repository, path string) error {
	l.HasArchive = true
	commits, err := commitsOf(ctx, repository, path)
	if err != nil {
		return err
	}
	if len(commits) == 0 {
		return fmt.Errorf("no commit of %s has a file %s; give its path within the repository", repository, path)
	}
	blobs, err := l.startBlobReader(ctx, repository)
	if err != nil {
		return err
	}
	slices.Reverse(commits)
	slices.SortStableFunc(commits, func(a, b commit) int { return a.at.Compare(b.at) })
	var previous time.Time
	for _, c := range commits {
		at, blob := c.at, c.blob
		if !at.After(previous) { // git counts whole seconds
			at = previous.Add(time.Microsecond)
		}
		previous = at
		l.Versions = append(l.Versions, Version{Name: c.id + ":" + path, At: at, Read: func() ([]byte, error) { return blobs.read(blob) }})
	}
	return nil
}

// git returns a command whose memory does not grow with the size of the repository's packs.
func git(ctx context.Context, repository string, args ...string) *exec.Cmd {
	options := []string{"-C", repository, "--literal-pathspecs",
		"-c", "core.deltaBaseCacheLimit=24m", "-c", "core.packedGitLimit=32m", "-c", "core.packedGitWindowSize=4m"}
	return exec.CommandContext(ctx, "git", append(options, args...)...) //nolint:gosec // No shell reads the arguments.
}

// commit is one that gave the file the content blob.
type commit struct {
	id, blob string
	at       time.Time
}

// commitsOf returns the commits that changed a file, newest first.
func commitsOf(ctx context.Context, repository, path string) ([]commit, error) {
	cmd := git(ctx, repository, "log", "--follow", "--root", "-c", "--raw", "--no-abbrev", "-z",
		"--no-color", "--no-show-signature", "--format=%H %at", "--", path)
	var message bytes.Buffer
	cmd.Stderr = &message
	output, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("reading a repository needs the program git, which is not installed")
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the history in %s: %s (%w)", repository, strings.TrimSpace(message.String()), err)
	}
	// A commit is "ID TIME", then ":MODES... BLOBS... STATUS", then the file's old name if it had one, and its name.
	var commits []commit
	var current commit
	names := 0
	for field := range bytes.SplitSeq(output, []byte{0}) {
		words := strings.Fields(string(field))
		switch {
		case names > 0:
			if names--; names == 0 && len(commits) == 1 && filepath.Base(string(field)) != filepath.Base(path) {
				return nil, fmt.Errorf("%s is a folder; name one file in it", path)
			}
		case len(words) == 2:
			seconds, err := strconv.ParseInt(words[1], 10, 64)
			if err != nil {
				return nil, fmt.Errorf("commit %s has no date", words[0])
			}
			current = commit{id: strings.Clone(words[0][:min(len(words[0]), 12)]), at: time.Unix(seconds, 0)}
		case len(words) >= 5:
			status, isMerge := words[len(words)-1][0], strings.HasPrefix(words[0], "::")
			if current.blob = strings.Clone(words[len(words)-2]); strings.Trim(current.blob, "0") != "" { // else it was deleted
				commits = append(commits, current)
			}
			if status == 'C' && !isMerge { // the commits before a copy are those of another feed
				return commits, nil
			}
			if names = 1; status == 'R' && !isMerge {
				names = 2
			}
		}
	}
	return commits, nil
}

// blobReader asks one "git cat-file --batch" for each version.
type blobReader struct {
	list      *List
	requests  io.Writer
	responses *bufio.Reader
}

func (l *List) startBlobReader(ctx context.Context, repository string) (*blobReader, error) {
	cmd := git(ctx, repository, "cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	responses, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l.closers = append(l.closers, func() error { return errors.Join(requests.Close(), responses.Close(), cmd.Wait()) })
	return &blobReader{l, requests, bufio.NewReader(responses)}, nil
}

func (b *blobReader) read(blob string) ([]byte, error) {
	if _, err := fmt.Fprintln(b.requests, blob); err != nil {
		return nil, fmt.Errorf("git has stopped: %w", err)
	}
	header, err := b.responses.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git has stopped: %w", err)
	}
	var size int64
	if _, err := fmt.Sscanf(header, blob+" blob %d", &size); err != nil {
		return nil, fmt.Errorf("git cannot read it: %s", strings.TrimSpace(header))
	}
	content := &io.LimitedReader{R: b.responses, N: size}
	data, err := b.list.readDocument(content, size)
	_, rest := io.CopyN(io.Discard, b.responses, content.N+1) // a line feed follows the content
	return data, errors.Join(err, rest)
}
