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

// A database's address that is given to the wrong flag is quoted in the error.
var password = regexp.MustCompile(`(?i)(://[^:/\s]*:)\S*(@)|(\bpassword=)\S+`)

// Redact returns the text of an error or a log line without the API key, and
// without the password of any address in it.
func (s *Session) Redact(text string) string {
	return password.ReplaceAllStringFunc(s.secret.hide(text), func(found string) string {
		if found == "://USER:PASSWORD@" { // advice on how to write one
			return found
		}
		return password.ReplaceAllString(found, "${1}${3}"+redacted+"${2}")
	})
}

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
