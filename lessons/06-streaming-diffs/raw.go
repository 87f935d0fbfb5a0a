package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/shared/program"
)

// runRaw shows a stream with nothing of the runtime around it.
func runRaw(ctx context.Context, s *program.Session) error {
	for _, other := range []string{"whole", "mode", "json", "db", "thread", "show", "resume"} {
		if s.IsSet(other) {
			return program.Usagef("-raw runs no agent, so it cannot go with -%s", other)
		}
	}
	config := openai.DefaultConfig(s.Endpoint.APIKey)
	config.BaseURL = s.Endpoint.BaseURL
	config.HTTPClient = echo{client: s.Endpoint.HTTPClient, out: s.Out}
	client := openai.NewClientWithConfig(config)
	for question := range s.Turns() {
		var pieces []string
		if err := ask(ctx, client, s.Endpoint.Model, question, func(text string) { pieces = append(pieces, text) }); err != nil {
			return err
		}
		s.Printf("The text, piece by piece: %s\n", strings.Join(pieces, "|"))
	}
	return nil
}

// ask streams one reply, and calls show with each piece of its text.
func ask(ctx context.Context, client *openai.Client, model, question string, show func(string)) error {
	reply, err := client.CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{
		Model:         model,
		Messages:      []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: question}},
		StreamOptions: &openai.StreamOptions{IncludeUsage: true},
	})
	if err != nil {
		return err
	}
	defer reply.Close()
	for {
		chunk, err := reply.Recv() // waits for the next "data:" line
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if len(chunk.Choices) > 0 && chunk.Choices[0].Delta.Content != "" {
			show(chunk.Choices[0].Delta.Content)
		}
	}
}

// echo is an HTTP client that prints each response's body as it is read.
type echo struct {
	client *http.Client
	out    io.Writer
}

func (e echo) Do(request *http.Request) (*http.Response, error) {
	response, err := e.client.Do(request)
	if err == nil {
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(response.Body, e.out), response.Body}
	}
	return response, err
}
