package fault_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/agent-workbook/shared/fault"
)

func ExampleRead() {
	key := fault.Read([]byte(`[{"error":{"code":400,"message":"API key not valid."}}]`), 400)
	fmt.Printf("%s: %v\n", key.ErrorKind(), key)
	page := fault.Read([]byte(`<html><head><title>502 Bad Gateway</title></head><body>nginx</body></html>`), 502)
	fmt.Printf("%s: %v\n", page.ErrorKind(), page)
	// Output:
	// auth: API key not valid.
	// server: the server sent a web page titled "502 Bad Gateway", not a reply
}

func TestKnowsAnOverflowInAnyWords(t *testing.T) {
	for _, said := range []string{
		"This model's maximum context length is 8192 tokens.", "must not exceed max_seq_len", "prompt is too long: 213462 tokens > 200000 maximum",
		"Input is too long for requested model.", "Your input exceeds the context window of this model", "Prompt exceeds max length",
		"The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)", "This model's maximum prompt length is 131072",
		"Please reduce the length of the messages or completion.", "the request exceeds the available context size, try increasing it",
		"tokens to keep from the initial prompt is greater than the context length", "prompt token count of 9 exceeds the limit of 8",
		"invalid params, context window exceeds limit", "Your request exceeded model token limit: 262144", "Range of input length should be [1, 30720]",
		"The input (9 tokens) is longer than the model's context length (8 tokens).", "too large for model with 32768 maximum context length",
		"prompt too long; exceeded max context length by 3 tokens", "model_context_window_exceeded", "input length and `max_tokens` exceed context limit",
		"Input tokens exceed the configured limit of 272000 tokens.", "`inputs` tokens + `max_new_tokens` must be <= 4096", "Context size has been exceeded.",
		"You passed 9 input tokens. However, the model's context length is only 8 tokens", "Input length 9 exceeds the maximum allowed input length of 8 tokens",
		"The decoder prompt (length 9) is longer than the maximum model length of 8.", "too many tokens: total number of tokens cannot exceed 4081",
	} {
		assert.True(t, fault.SaysTooLong(said), said)
	}
	for _, said := range []string{
		"Too many tokens, please wait before trying again.", "Tokens per minute limit exceeded - too many tokens processed.", "Daily token limit exceeded",
		"max_tokens is too large: 99999", "Invalid 'user': string too long.", "The number of tools exceeds the limit of 128", "context deadline exceeded",
	} {
		assert.False(t, fault.SaysTooLong(said), said)
	}
}

func TestABadKeyIsAuthUnderAnyStatus(t *testing.T) {
	for body, kind := range map[string]string{
		`[{"error":{"code":400,"message":"Please pass a valid API key","status":"INVALID_ARGUMENT"}}]`: "auth",
		`{"error":{"code":400,"message":"API key expired. Please renew the API key."}}`:                "auth",
		`{"code":"Client specified an invalid argument","error":"Incorrect API key provided: x"}`:      "auth",
		`{"error":{"message":"This model is not for your API key's tier."}}`:                           "bad_request",
	} {
		assert.Equal(t, kind, fault.Read([]byte(body), 400).ErrorKind(), body)
	}
}

func TestAnImageThatCannotBeSeenIsNotWorthRetrying(t *testing.T) {
	body := `{"error":{"code":500,"message":"image input is not supported - hint: you may need to provide the mmproj","type":"server_error"}}`
	assert.Equal(t, "bad_request", fault.Read([]byte(body), 500).ErrorKind())
}

func TestReadsGeminisWait(t *testing.T) {
	for details, wait := range map[string]time.Duration{
		`"details":[{"@type":"QuotaFailure"},{"@type":"RetryInfo","retryDelay": "34s"}]`: 34 * time.Second,
		`"metadata":{"raw":"{\"retryDelay\":\"1.5s\"}"}`:                                 1500 * time.Millisecond,
		`"details":[{"retryDelay":"1.2.3s"}]`:                                            0,
	} {
		assert.Equal(t, wait, fault.Read([]byte(`[{"error":{"code":429,"message":"Slow down.",`+details+`}}]`), 429).Wait, details)
	}
}
