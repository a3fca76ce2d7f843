package uri

import "testing"

func TestRepairSlashes(t *testing.T) {
	for _, c := range []struct{ address, base, want string }{
		{"http:/a.example/b", "", "http://a.example/b"},
		{"http:/a.example/b", "http://c.example/", "http://a.example/b"},
		{"HTTPS:a.example/b", "https://c.example/", "HTTPS://a.example/b"},
		{"https:a.example", "http://c.example/", "https://a.example"},
		{"https:///localhost:8443", "", "https://localhost:8443"},
		{`http:\\a.example\b?c\d`, "", `http://a.example/b?c\d`},
		{"http:/2025/tides", "http://c.example/", "/2025/tides"},
		{"http:tides.html", "http://c.example/", "tides.html"},
		{"http:../tides", "http://c.example/", "../tides"},
		{"http:///2025/tides", "http://c.example/", "http:///2025/tides"},
		{"http://a.example//b", "", "http://a.example//b"},
		{"http:", "http://c.example/", "http:"},
		{"http", "http://c.example/", "http"},
		{"file:/a.example/b", "", "file:/a.example/b"},
	} {
		if got := RepairSlashes(c.address, c.base); got != c.want {
			t.Errorf("%s at %s: got %s, want %s", c.address, c.base, got, c.want)
		}
	}
}
