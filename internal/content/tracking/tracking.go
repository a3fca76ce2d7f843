// Package tracking knows the parameters of an address that do not select a
// page. It is apart from content so that feedid, which feed imports, can use it.
package tracking

import (
	"slices"
	"strings"
)

var prefixes = []string{
	"utm_", "mtm_", "aspsessionid", "x-amz-", "x-goog-",
	"at_campaign", "at_custom", "at_format", "at_link", "at_medium", "at_ptr", "at_bbc",
}

// IsParameter reports whether a parameter names a campaign, a visit or a
// signature, and not the page. Names such as "sid" and "ref" do select a page
// on some sites, so their value decides.
func IsParameter(name, value string) bool {
	switch name = strings.ToLower(name); name {
	case "fbclid", "gclid", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "igshid", "twclid",
		"_ga", "_gl", "_hsenc", "_hsmi", "mc_cid", "mc_eid", "mkt_tok", "xtor", "wt_mc", "wt.mc_id", "wt_zmc",
		"pk_campaign", "pk_cid", "pk_content", "pk_keyword", "pk_kwd", "pk_medium", "pk_source", "pk_vid",
		"ns_campaign", "ns_mchannel", "ns_source", "ns_linkname", "ns_fee",
		"phpsessid", "jsessionid", "sessionid", "session_id", "sessid", "cfid", "cftoken", "oscsid", "zenid",
		"key-pair-id", "awsaccesskeyid":
		return true
	case "sid", "s", "session": // forum software writes an MD5 sum
		return len(value) == 32 && strings.Trim(value, "0123456789abcdefABCDEF") == ""
	case "expires": // a Unix time
		return len(value) >= 10 && strings.Trim(value, "0123456789") == ""
	case "signature", "policy": // Base64, in a signed address
		return len(value) >= 20 && strings.ToLower(value) != value
	case "ref", "source", "src", "from", "via":
		value = strings.ToLower(value)
		return strings.HasPrefix(value, "rss") || value == "feed" || value == "atom"
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
