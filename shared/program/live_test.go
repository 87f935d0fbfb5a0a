package program_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/program"
)

const key = "sk-test-0123456789abcdef"

// asker makes one request, and is careless with what comes back.
var asker = program.Program{Name: "02-conversions", Run: func(ctx context.Context, s *program.Session) error {
	e := s.Endpoint
	body := fmt.Sprintf(`{"model":%q,"messages":[{"role":"user","content":"hi"}]}`, e.Model)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.BaseURL+"/chat/completions", strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+e.APIKey)
	request.Header.Set("Content-Type", "application/json")
	response, err := e.HTTPClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	s.Println(e, string(reply))
	s.Emit(string(reply))
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("status %d: %s", response.StatusCode, reply)
	}
	return json.Unmarshal(reply, new(json.RawMessage))
}}

func settings(baseURL string) map[string]string {
	return map[string]string{"OPENAI_BASE_URL": baseURL, "OPENAI_API_KEY": key, "OPENAI_MODEL": "small"}
}

func TestOnlyLiveReadsTheEnvironment(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "{}")
	}))
	defer server.Close()

	assert.Zero(t, asker.Capture(t.Context(), program.Call{Env: settings(server.URL)}).Code)
	assert.Zero(t, requests.Load())
	assert.Zero(t, asker.Capture(t.Context(), program.Call{Args: []string{"-live"}, Env: settings(server.URL + "/")}).Code)
	assert.EqualValues(t, 1, requests.Load())
}

func TestLiveSaysWhatToFixAndKeepsTheKeySecret(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusNotFound
		_, _ = fmt.Sscanf(r.URL.Path, "/%d/", &status) // any other path is not found
		w.WriteHeader(status)
		fmt.Fprintf(w, "<html>you sent %s to %s", r.Header.Get("Authorization"), r.URL)
	}))
	defer server.Close()
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()

	const url = "OPENAI_BASE_URL"
	for want, change := range map[string]map[string]string{
		"needs OPENAI_API_KEY":        {"OPENAI_API_KEY": " "},
		"needs OPENAI_MODEL":          {"OPENAI_MODEL": ""},
		"control character":           {"OPENAI_API_KEY": key + "\nmore"},
		"is not an http":              {url: key},
		"put the key in":              {url: server.URL + "?key=" + key},
		"the client adds":             {url: server.URL + "/chat/completions"},
		"Nothing answered":            {url: hangsUp.URL + "/" + key},
		"no such path or model":       {url: server.URL + "/" + key},
		"Set OPENAI_API_KEY to one":   {url: server.URL + "/401"},
		"check that OPENAI_MODEL":     {url: server.URL + "/400"},
		"Check its credit":            {url: server.URL + "/429"},
		"Try again later":             {url: server.URL + "/503"},
		"the provider's API, not its": {url: server.URL + "/200"},
	} {
		env := settings(server.URL)
		maps.Copy(env, change)
		for _, args := range [][]string{{"-live"}, {"-live", "-json"}} {
			got := asker.Capture(t.Context(), program.Call{Args: args, Env: env})
			assert.Equal(t, 1, got.Code, want)
			assert.Contains(t, got.Stdout+got.Stderr, want)
			assert.NotContains(t, got.Stdout+got.Stderr, key)
		}
	}
}

func TestAShortKeyIsHiddenOnlyWhereItStandsAlone(t *testing.T) {
	env := settings("http://127.0.0.1")
	env["OPENAI_API_KEY"] = "sun"
	p := program.Program{Name: "02-conversions", Run: func(_ context.Context, s *program.Session) error {
		s.Println("sun today")
		return fmt.Errorf("bad key %s on sunday", s.Endpoint.APIKey)
	}}
	want := program.Result{Stdout: "sun today\n", Stderr: "error: bad key [redacted] on sunday\n", Code: 1}
	assert.Equal(t, want, p.Capture(t.Context(), program.Call{Args: []string{"-live"}, Env: env}))
}

// refusedBy runs p with -live -json against a server that always answers so.
func refusedBy(t *testing.T, p program.Program, status int, body string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if status == 0 {
			panic(http.ErrAbortHandler)
		}
		http.Error(w, body, status)
	}))
	defer server.Close()
	lines := p.Capture(t.Context(), program.Call{Args: []string{"-live", "-json"}, Env: settings(server.URL)}).Lines()
	return lines[len(lines)-1]
}

func TestARefusalHasItsKind(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, kind string
	}{
		{0, "", "server"}, {408, "", "server"}, {409, "", "server"}, {500, "", "server"},
		{401, "", "auth"}, {403, "", "auth"}, {400, "", "bad_request"}, {404, "", "bad_request"},
		{429, `{"error":{"message":"You are over your quota."}}`, "rate_limit"},
		{429, `{"error":{"code":"insufficient_quota"}}`, "quota"}, {402, "", "quota"},
		{400, `{"error":{"code":"context_length_exceeded"}}`, "context_length"},
		{500, "This model's maximum context length is 8192 tokens.", "context_length"},
		{400, `[{"error":{"code":400,"message":"API key not valid. Please pass a valid API key."}}]`, "auth"},
		{400, `{"error":{"message":"Range of input length should be [1, 30720]"}}`, "context_length"},
		{200, "maximum context length", "error"},
	} {
		assert.Contains(t, refusedBy(t, asker, c.status, c.body), `"kind":"`+c.kind+`"`, c)
	}
}

func TestAnErrorWithAKindKeepsItAndGetsNoMoreAdvice(t *testing.T) {
	p := asker
	p.Run = func(ctx context.Context, s *program.Session) error {
		assert.Error(t, asker.Run(ctx, s))
		return errkind.New("quota", "Add credit.")
	}
	assert.JSONEq(t, `{"error":{"kind":"quota","message":"Add credit."}}`, refusedBy(t, p, http.StatusTooManyRequests, ""))
}
