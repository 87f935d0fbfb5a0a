package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Failure is what a server said about an error, whatever shape it came in.
type Failure struct {
	Status  int    // of the response; 0 if there was none
	Code    string // a word such as "invalid_api_key", a number such as "429", or empty
	Type    string
	Message string
}

// SaysTooLong reports whether an error's message says that the request does not
// fit the model. Several providers give no other sign.
func SaysTooLong(message string) bool {
	return mentions(message, "maximum context length", "max_seq_len", "prompt is too long", "exceeds the maximum number of tokens")
}

func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (f Failure) asError() *Error {
	return &Error{Kind: Classify(f), Message: cmp.Or(f.Message, http.StatusText(f.Status)), labels: f.Code + " " + f.Type}
}

// errorFields stand under "error" or, in a flat error, at the top of the body.
type errorFields struct {
	Message text `json:"message"`
	Code    text `json:"code"`
	Type    text `json:"type"`
}

// miniMaxStatuses gives the HTTP status for a code in base_resp.
var miniMaxStatuses = map[text]text{"1002": "429", "1004": "401", "1008": "402"}

// failure returns the error that c holds, if it holds one.
func (c *chunk) failure(status int) (Failure, bool) {
	nested, fields := c.Error, c.errorFields
	if isBlank(nested) && len(c.Choices) > 0 {
		nested = c.Choices[0].Error
	}
	switch code := c.BaseResp.Code; {
	case !isBlank(nested), string(nested) == "{}" && len(c.Choices) == 0:
		var inner struct {
			errorFields
			Metadata struct{ Raw text } // the words of the provider behind a gateway
		}
		if json.Unmarshal(nested, &inner) != nil {
			_ = inner.Message.UnmarshalJSON(nested) // "error" is a string, and any JSON is a text
			inner.Message += " " + fields.Message
		}
		fields.Code, fields.Type = cmp.Or(inner.Code, fields.Code), cmp.Or(inner.Type, fields.Type)
		fields.Message = cmp.Or(inner.Message, text(nested)) + " " + inner.Metadata.Raw
	case code != "" && code != "0":
		fields = errorFields{Code: miniMaxStatuses[code], Message: c.BaseResp.Message + " (code " + code + ")"}
	case len(c.Choices) > 0, fields.Message == "" && fields.Code == "", fields.Code == "0", fields.Code == "200":
		return Failure{}, false
	}
	return Failure{status, string(fields.Code), string(fields.Type), strings.TrimSpace(string(fields.Message))}, true
}

func firstFailure(chunks []chunk, status int) (Failure, bool) {
	for _, c := range chunks {
		if f, ok := c.failure(status); ok {
			return f, true
		}
	}
	return Failure{}, false
}

func isBlank(raw json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`, "{}", "false"}, string(raw))
}

// failureIn reads a body that is known to be an error, and need not be JSON.
func failureIn(body []byte, status int) Failure {
	for frame, err := range frames(bytes.NewReader(body)) {
		if err != nil {
			break
		}
		chunks, _ := parseChunks(frame.data) // if it is no chunk, its text is the message
		if f, ok := firstFailure(chunks, status); ok {
			return f
		}
	}
	return Failure{Status: status, Message: strings.TrimSpace(string(body))}
}

// heed adds to e what the response's headers say about asking again.
func (e *Error) heed(response *http.Response) {
	header := response.Header
	e.Status = response.StatusCode
	e.RetryAfter = cmp.Or(waitOf(header.Get("Retry-After-Ms"), time.Millisecond), waitOf(header.Get("Retry-After"), time.Second))
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil && e.RetryAfter == 0 {
		now, err := http.ParseTime(header.Get("Date")) // the server's clock may differ from ours
		if err != nil {
			now = time.Now()
		}
		e.RetryAfter = max(date.Sub(now), 0)
	}
	should := strings.ToLower(header.Get("X-Should-Retry"))
	e.invited, e.Final = should == "true", e.Final || should == "false"
}

func waitOf(number string, unit time.Duration) time.Duration {
	const longest = 365 * 24 * time.Hour // so that a wild number cannot overflow
	if n, _ := strconv.ParseFloat(number, 64); n > 0 {
		return time.Duration(min(n*float64(unit), float64(longest)))
	}
	return 0
}
