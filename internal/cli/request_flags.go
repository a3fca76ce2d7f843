package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// maxSettingFile bounds a file of headers or certificates.
const maxSettingFile = 1 << 20

// readSettingFile reads a file, or standard input for "-", and drops a byte order mark.
func (a *app) readSettingFile(ctx context.Context, name string) (string, error) {
	l := &loader{stdin: a.stdin, maxSize: maxSettingFile}
	file, err := cancellableRead(ctx, func() (document, error) { return l.loadLocal(name) })
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(decodeText(bytes.NewReader(file.data)))
	return string(text), err
}

// parseHeaders reads the values of --header: a header, "" for none, or @FILE.
func (a *app) parseHeaders(ctx context.Context, values []string) (model.Headers, error) {
	var lines []string
	for _, text := range values {
		if name, isFile := strings.CutPrefix(text, "@"); isFile {
			var err error
			if text, err = a.readSettingFile(ctx, name); err != nil {
				return nil, err
			}
			if strings.TrimSpace(text) == "" {
				return nil, errors.New(name + " is empty; give it a line such as 'Cookie: name=value'")
			}
		}
		lines = append(lines, text)
	}
	headers, err := library.ParseHeaders(strings.Join(lines, "\n"))
	if err != nil {
		return nil, usageError{err}
	}
	return headers, nil
}

// interval is a flag value such as 30m, 6h or 2d. Empty, 0 and "auto" are none.
type interval time.Duration

func (i *interval) Type() string { return "duration" }

func (i *interval) String() string {
	const day = 24 * time.Hour
	switch d := time.Duration(*i); {
	case d == 0:
		return ""
	case d%day == 0:
		return decimal(int(d/day)) + "d"
	case d%time.Hour == 0:
		return decimal(int(d/time.Hour)) + "h"
	case d%time.Minute == 0:
		return decimal(int(d/time.Minute)) + "m"
	default:
		return d.String()
	}
}

func (i *interval) Set(text string) error {
	d, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		d = time.Duration(days) * 24 * time.Hour
	}
	if err != nil && text != "" && text != "auto" {
		return errors.New("give a time with its unit, such as 30m, 6h or 2d, or auto")
	}
	*i = interval(d)
	return nil
}
