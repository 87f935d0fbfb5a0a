package provider_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/exercisetest"
)

func requireKind(x *exercisetest.T, want provider.Kind, f provider.Failure) {
	x.Given("status   %d\ncode     %q\ntype     %q\nmessage  %q", f.Status, f.Code, f.Type, f.Message)
	require.Equal(x, string(want), string(provider.Classify(f)), "Classify did not give this failure its kind.")
}

var kindOfStatus = []struct {
	kind     provider.Kind
	statuses []int
}{
	{provider.RateLimit, []int{429}},
	{provider.Auth, []int{401, 403}},
	{provider.Quota, []int{402}},
	{provider.BadRequest, []int{400, 404, 407, 410, 413, 422, 428, 430, 499}},
	{provider.Server, []int{500, 502, 503, 599, 408, 409}},
}

func TestExercise1_GoesByTheStatus(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The kind decides what happens next: wait and ask again, or stop and tell someone.")
	for _, row := range kindOfStatus {
		for _, status := range row.statuses {
			requireKind(x, row.kind, provider.Failure{Status: status, Type: "invalid_request_error", Message: x.Word()})
		}
	}
	requireKind(x, provider.Server, provider.Failure{Message: "no connection"})
}

func TestExercise1_TellsAnEmptyAccountFromARateLimit(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Both come as a 429, and waiting cures only one. The code or the type tells them apart. The wording does not: rate limits speak of quotas too.")
	for _, status := range []int{429, 403, 400, 200} {
		requireKind(x, provider.Quota, provider.Failure{Status: status, Code: "insufficient_quota"})
		requireKind(x, provider.Quota, provider.Failure{Status: status, Type: "insufficient_quota"})
	}
	requireKind(x, provider.RateLimit, provider.Failure{Status: 429, Message: "You are over your quota for this minute. This is not insufficient_quota."})
}

func TestExercise1_SpotsARequestThatIsTooLong(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Lesson 10 answers this kind by sending less. Taken for a server's fault, the same request would be sent three times.")
	for _, status := range []int{400, 500, 200, 402, 403, 429} {
		requireKind(x, provider.ContextLength, provider.Failure{Status: status, Code: "context_length_exceeded"})
		requireKind(x, provider.ContextLength, provider.Failure{Status: status, Code: "500", Type: "exceed_context_size_error"})
		for _, said := range []string{"This model's maximum context length is 8192.", "must not exceed max_seq_len", "Prompt is too long"} {
			requireKind(x, provider.ContextLength, provider.Failure{Status: status, Message: said})
		}
	}
}

func TestExercise1_FindsTheStatusInsideA200(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A gateway that has already said 200 cannot take it back, so it puts the real status in the code.")
	for _, row := range kindOfStatus {
		for _, status := range row.statuses {
			requireKind(x, row.kind, provider.Failure{Status: 200, Code: strconv.Itoa(status)})
		}
	}
	requireKind(x, provider.Auth, provider.Failure{Status: 399, Code: "401"})
	for _, code := range []string{"", x.Word(), "399", "600", "3280"} {
		requireKind(x, provider.Server, provider.Failure{Status: 200, Code: code})
	}
}

func TestExercise1_PrefersARealStatusToACode(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Providers also number errors in ways of their own. The code stands in only when the status says that all is well.")
	requireKind(x, provider.BadRequest, provider.Failure{Status: 400, Code: "503"})
	requireKind(x, provider.BadRequest, provider.Failure{Status: 400, Code: "3280"})
	requireKind(x, provider.Server, provider.Failure{Status: 503, Code: "401"})
}
