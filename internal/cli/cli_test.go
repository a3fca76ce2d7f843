package cli

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func testApp(stdin string, stdout io.Writer) *app {
	return &app{stdin: strings.NewReader(stdin), stdout: bufio.NewWriter(stdout), stderr: io.Discard, rawStdout: stdout}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	walk(testApp("", io.Discard).rootCommand(), func(cmd *cobra.Command) {
		if cmd.Short == "" {
			t.Errorf("%s has no description", cmd.CommandPath())
		}
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("the help of %s has no example of it", cmd.CommandPath())
		}
	})
}

func TestPrintJSONEscapesOnlyControls(t *testing.T) {
	var out strings.Builder
	a := testApp("", &out)
	if err := a.printJSON("<b>東京</b>\x1b\x7f\u009b\u202e&"); err != nil {
		t.Fatal(err)
	}
	if err := a.stdout.Flush(); err != nil {
		t.Fatal(err)
	}
	if want := `"<b>東京</b>\u001b\u007f\u009b\u202e&"` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestByteSize(t *testing.T) {
	for text, want := range map[string]byteSize{
		"1": 1, "500B": 500, "2k": 2048, "64MB": 64 << 20, "64 MiB": 64 << 20, "1GB": 1 << 30,
		"": 0, "0": 0, "-1": 0, "1.5MB": 0, "MB": 0, "1TB": 0, "999999999999G": 0,
	} {
		var got byteSize
		if err := got.Set(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("Set(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestBindEnvironment(t *testing.T) {
	t.Setenv("IDEM_BASE_URL", "from the variable")
	t.Setenv("IDEM_NAME", "from the variable")
	cmd := &cobra.Command{Run: func(*cobra.Command, []string) {}, SilenceErrors: true, SilenceUsage: true}
	base, name := cmd.Flags().String("base-url", "", ""), cmd.Flags().String("name", "", "")
	cmd.Flags().Int("workers", 1, "")
	bindEnvironment(cmd)
	cmd.SetArgs([]string{"--name", "from the flag"})
	if err := cmd.Execute(); err != nil || *base != "from the variable" || *name != "from the flag" {
		t.Errorf("got %q, %q, %v", *base, *name, err)
	}
	t.Setenv("IDEM_WORKERS", "many")
	if err := cmd.Execute(); err == nil || !strings.Contains(err.Error(), "IDEM_WORKERS") {
		t.Errorf("a bad value gave %v, want an error that names the variable", err)
	}
}

func TestLoaderKeepsToTheLimit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "feed.xml")
	if err := os.WriteFile(file, []byte("12345"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{file, "-"} {
		for limit, fits := range map[byteSize]bool{4: false, 5: true} {
			l := testApp("12345", io.Discard).newLoader(&cobra.Command{})
			l.maxSize = limit
			doc, err := l.load(t.Context(), source)
			if fits && string(doc.data) != "12345" || !fits && (err == nil || !strings.Contains(err.Error(), "--max-size")) {
				t.Errorf("load(%q) within %d = %q, %v", source, limit, doc.data, err)
			}
		}
	}
}
