package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

// naive posts a stored message without converting it. It uses no client
// library and none of the exercises, so this is all there is to a model call.
func naive(ctx context.Context, s *program.Session) error {
	e := s.Endpoint
	body := fmt.Sprintf(`{"model":%q,"messages":[{"id":"m1","type":"human","content":"Hi!"}]}`, e.Model)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.BaseURL+"/chat/completions", strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+e.APIKey)
	s.Printf("POST %s\n%s\n\n", request.URL.Path, body)

	response, err := e.HTTPClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var answer struct{ Error struct{ Message string } }
	if err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&answer); err != nil {
		return fmt.Errorf("reading the server's answer: %w", err)
	}
	s.Printf("%d %s\n%s\n", response.StatusCode, http.StatusText(response.StatusCode), term.Wrap(s.Redact(answer.Error.Message), 78))
	return nil
}
