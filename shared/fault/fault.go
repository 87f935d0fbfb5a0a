// Package fault reads what a model server says about an error. No two providers
// use the same shape or the same words, and this package knows them all.
//
// Role: runtime.
package fault

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/agent-workbook/shared/errkind"
)

// Failure is what a server said about an error, whatever shape it came in.
type Failure struct {
	Status  int    // of the response, corrected where a provider's is known to mislead; 0 if there was none
	Code    string // a word such as "invalid_api_key", a number such as "429", or empty
	Type    string
	Message string
	Wait    time.Duration // how long the body asks us to wait
}

// Error returns the server's words on one line, cut to a length that can be read.
func (f Failure) Error() string {
	said := strings.Fields(fmt.Sprintf("%.600s", f.Message))
	return cmp.Or(strings.Join(said, " "), http.StatusText(f.Status))
}

// ErrorKind names the failure for programs. Exercise 9.1 has you write this
// decision yourself; the lessons before it use this one.
func (f Failure) ErrorKind() string {
	status := f.Status
	if code, err := strconv.Atoi(f.Code); err == nil && status < 400 {
		status = code
	}
	switch {
	case f.Code == "context_length_exceeded", f.Type == "exceed_context_size_error", SaysTooLong(f.Message):
		return errkind.ContextLength
	case status == http.StatusPaymentRequired, f.Code == "insufficient_quota", f.Type == "insufficient_quota":
		return errkind.Quota
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return errkind.Auth
	case status == http.StatusTooManyRequests:
		return errkind.RateLimit
	case status >= 400 && status < 500 && status != http.StatusRequestTimeout && status != http.StatusConflict:
		return errkind.BadRequest
	}
	return errkind.Server
}

// tooLong covers the wordings that LiteLLM's and pi's lists of overflow errors hold.
var tooLong = anyOf(
	`max(imum)? (context|prompt) (length|limit)|max_seq_len`,      // OpenAI, vLLM, xAI, Mistral, SiliconFlow
	`(prompt|input) (is )?too long|prompt exceeds max|prompt ?超长`, // Anthropic, Bedrock, Ollama, GLM
	`exceeds the maximum number of tokens`,                        // Gemini
	`input token count.* exceeds|token count of \d+ exceeds`,      // Gemini, Copilot
	`exceed(s|ed)? ((the|this|model'?s?|available|max) )*context`, // OpenAI, llama.cpp
	`context[_ ](length|window|size)[_ ](has been )?exceed`,       // MiniMax, GLM, llama.cpp
	`(longer|greater) than the (model'?s )?context`,               // Together, LM Studio
	`context length is only|longer than the maximum model length`, // vLLM
	`reduce the length of the (messages|input|prompt)`,            // Groq, Cerebras
	`range of input length|exceeds (the )?maximum allowed input`,  // DashScope, OpenRouter
	`exceeded model token limit|token limit exceeded`,             // Kimi
	`input tokens exceeds? (the configured limit|maximum)`,        // OpenAI
	`but the configured context size|\+ .max_new_tokens. must be`, // Hugging Face and others
	`too many (input )?tokens|tokens in request more than max tokens`,
)

// throttled is a rate limit, which may speak of too many tokens as well.
var throttled = anyOf(`rate.?limit|throttl|too many requests|please wait|per (second|minute|hour|day)|(hourly|daily|weekly|monthly) token`)

// badKey is how Gemini and xAI refuse a key, with the status 400.
var badKey = anyOf(`api key (not valid|expired)|api_key_invalid|pass a valid api key|(incorrect|invalid) api key`)

// SaysTooLong reports whether an error's message says that the request does not
// fit the model. Several providers give no other sign.
func SaysTooLong(message string) bool {
	return tooLong.MatchString(message) && !throttled.MatchString(message)
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}
