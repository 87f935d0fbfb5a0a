package program

import (
	"net/url"
	"regexp"
	"strings"
)

// A secret is the API key. The empty secret hides nothing.
type secret string

// A provider's key is longer than this. A shorter one is a stand-in for a
// local server, such as "test", and may well be an ordinary word.
const shortestRealKey = 12

const redacted = "[redacted]"

// Redact returns the text of an error or a log line without the API key.
func (s *Session) Redact(text string) string { return s.secret.hide(text) }

func (key secret) hide(text string) string {
	if key == "" || len(key) >= shortestRealKey {
		return key.hideInProse(text)
	}
	word := regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(strings.ToValidUTF8(string(key), "")) + `($|[^\w-])`)
	return word.ReplaceAllString(text, "${1}"+redacted+"${2}")
}

// hideInProse leaves a short key alone, so as not to garble a conversation.
func (key secret) hideInProse(text string) string {
	if len(key) < shortestRealKey {
		return text
	}
	k := string(key)
	for _, form := range []string{k, url.QueryEscape(k), url.PathEscape(k), strings.ReplaceAll(k, "/", `\/`)} {
		text = strings.ReplaceAll(text, form, redacted)
	}
	return text
}
