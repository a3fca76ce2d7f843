package web_test

import (
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/server"
)

// A browser fetches the manifest and its icons without the login's cookie.
func TestChromiumCanInstallTheReader(t *testing.T) {
	b := startSite(t, server.Config{Role: server.Web, Password: "low tide", Base: must(frontend.ParseBase("http://127.0.0.1/news"))}).newTab()
	b.open("/")
	manifest := must(chromedp.Call(b.ctx, page.GetAppManifest, page.GetAppManifestParams{})).Manifest
	equal(t, "start and scope", []string{manifest.StartURL, manifest.Scope}, []string{b.url + "/", b.url + "/"})
	for _, problem := range must(chromedp.Call(b.ctx, page.GetInstallabilityErrors, struct{}{})).InstallabilityErrors {
		t.Errorf("Chromium would not install the reader: %s", problem.ErrorID)
	}
	equal(t, "the icon for iOS", evaluate[int](b, `(async image => {
		image.src = document.querySelector("[rel=apple-touch-icon]").href;
		await image.decode();
		return image.width;
	})(new Image())`), 192)
}
