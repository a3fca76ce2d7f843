package importer

import (
	"encoding/base64"
	"regexp"
	"strings"
)

// proxyAddress matches an address of Miniflux's media proxy: a signature of 32 bytes, and the original address.
var proxyAddress = regexp.MustCompile(`(?:https?://[^\s"'<>,]*?)?/proxy/[\w-]{43}=/([\w-]+=*)`)

// withoutProxy replaces the addresses of Miniflux's media proxy, which end with
// that server, by the original ones. escape is applied to each of those.
func withoutProxy(text string, escape func(string) string) string {
	if !strings.Contains(text, "/proxy/") {
		return text
	}
	return proxyAddress.ReplaceAllStringFunc(text, func(address string) string {
		original, err := base64.URLEncoding.DecodeString(address[strings.LastIndexByte(address, '/')+1:])
		if err != nil {
			return address
		}
		return escape(string(original))
	})
}
