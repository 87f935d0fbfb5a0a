package mock_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

// eachDoor runs a test in memory and over loopback.
func eachDoor(t *testing.T, opts mock.Options, test func(*testing.T, *openai.Client, *mock.Model)) {
	t.Run("transport", func(t *testing.T) {
		model := mocktest.New(t, opts)
		test(t, clientFor(model), model)
	})
	t.Run("server", func(t *testing.T) {
		server := mocktest.Server(t, opts)
		test(t, clientAt(server.URL), server.Model)
	})
}

func offer(req openai.ChatCompletionRequest, tools ...mock.Tool) openai.ChatCompletionRequest {
	for _, tool := range tools {
		req.Tools = append(req.Tools, openai.Tool{Type: "function", Function: &openai.FunctionDefinition{Name: tool.Name, Parameters: tool.Parameters}})
	}
	return req
}

func TestATurnThroughTheRealClient(t *testing.T) {
	eachDoor(t, mock.Options{}, func(t *testing.T, client *openai.Client, model *mock.Model) {
		req := offer(ask("what is the weather outside?"), locationTool, weatherTool)
		for _, id := range []string{"call_1", "call_2"} {
			resp, err := client.CreateChatCompletion(t.Context(), req)
			require.NoError(t, err)
			assert.Equal(t, openai.FinishReasonToolCalls, resp.Choices[0].FinishReason)
			call := resp.Choices[0].Message.ToolCalls[0]
			assert.Equal(t, id, call.ID)
			req.Messages = append(req.Messages, resp.Choices[0].Message, openai.ChatCompletionMessage{
				Role: "tool", ToolCallID: call.ID, Content: runTool(mock.Call{Name: call.Function.Name, Arguments: call.Function.Arguments}),
			})
		}
		stream, err := client.CreateChatCompletionStream(t.Context(), req)
		require.NoError(t, err)
		tokens, err := drain(stream)
		require.NoError(t, err)
		assert.Equal(t, []string{"It's", " always", " sunny", " in", " Florida!"}, tokens[:5])

		require.Len(t, model.Requests(), 3)
		assert.Contains(t, model.Requests()[2].Transcript(), `[2] tool: [answers call_1] "Florida"`)
		assert.NotContains(t, fmt.Sprintf("%s %v", model.Requests()[0].Raw, model.Requests()), "sk-secret")

		models, err := client.ListModels(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "mock", models.Models[0].ID)
	})
}

func TestIDsCountOnAfterTrimming(t *testing.T) {
	for history, want := range map[string]string{
		calling("call_41") + "," + answering("call_41"):                 "call_42",
		`{"role":"system","content":"The last tool call was call_17."}`: "call_18",
	} {
		model := mocktest.New(t, mock.Options{Script: []mock.Reply{{ToolCalls: []mock.Call{{Name: "f"}}}}})
		_, body := post(t, model, withMessages(history, userMessage))
		assert.Contains(t, body, `"id":"`+want+`"`)
	}
}

func TestTokensAndTheirLimit(t *testing.T) {
	reply := mock.Reply{Content: "ééééé", ToolCalls: []mock.Call{{Name: "ab", Arguments: `{"city":"Oslo"}`}}}
	client := clientFor(mocktest.New(t, mock.Options{Script: []mock.Reply{reply}, RepeatLast: true}))
	for limit, want := range map[int]struct {
		content, arguments, finish string
		tokens                     int
	}{
		7: {"ééééé", `{"city":"Oslo"}`, "tool_calls", 7},
		4: {"ééééé", `{"ci`, "length", 4},
		1: {"éé", "", "length", 1},
	} {
		req := offer(ask("123456789"), tool("f", emptySchema))
		req.MaxCompletionTokens = limit
		resp, err := client.CreateChatCompletion(t.Context(), req)
		require.NoError(t, err)
		got, arguments := resp.Choices[0], ""
		for _, call := range got.Message.ToolCalls {
			arguments += call.Function.Arguments
		}
		assert.Equal(t, want.content, got.Message.Content)
		assert.Equal(t, want.arguments, arguments)
		assert.EqualValues(t, want.finish, got.FinishReason)
		assert.Equal(t, (4+3)+(4+9), resp.Usage.PromptTokens)
		assert.Equal(t, want.tokens, resp.Usage.CompletionTokens)
	}
}

func TestScriptedFaults(t *testing.T) {
	script := []mock.Reply{
		{Status: 429, Headers: map[string]string{"Retry-After": "3"}},
		{Status: 500, Error: "on fire"},
		{Content: "one two three four", Cut: true, After: 3},
		{Content: "one two three four", Cut: true},
		{ChunksBase64: [][]byte{[]byte("data: {\"choices\":[{\"delta\":{\"content\":\"\xc3"), []byte("\xa9\"}}]}\n\n")}},
		{Content: "one two", Stall: true, After: 2},
	}
	eachDoor(t, mock.Options{Script: script, Respond: mock.Forecast}, func(t *testing.T, client *openai.Client, _ *mock.Model) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		open := func() *openai.ChatCompletionStream {
			stream, err := client.CreateChatCompletionStream(ctx, ask("hi"))
			require.NoError(t, err)
			return stream
		}
		var apiErr *openai.APIError
		resp, err := client.CreateChatCompletion(ctx, ask("hi"))
		require.ErrorAs(t, err, &apiErr)
		assert.Equal(t, "rate_limit_exceeded", apiErr.Code)
		assert.Equal(t, "3", resp.Header().Get("Retry-After"))

		_, err = client.CreateChatCompletionStream(ctx, ask("hi"))
		require.ErrorContains(t, err, "on fire")

		tokens, err := drain(open())
		require.ErrorIs(t, err, io.ErrUnexpectedEOF)
		assert.Equal(t, []string{"one", " two"}, tokens)

		_, err = client.CreateChatCompletion(ctx, ask("hi"))
		require.ErrorIs(t, err, io.ErrUnexpectedEOF)

		tokens, err = drain(open())
		require.NoError(t, err)
		assert.Equal(t, []string{"é"}, tokens)

		stalled := open()
		for range 2 {
			_, err = stalled.Recv()
			require.NoError(t, err)
		}
		cancel()
		_, err = drain(stalled)
		require.ErrorIs(t, err, context.Canceled)

		resp, err = client.CreateChatCompletion(t.Context(), ask("hi"))
		require.NoError(t, err)
		assert.Contains(t, resp.Choices[0].Message.Content, "stand-in forecaster")
	})
}

func TestChunksArriveOneByOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := mocktest.New(t, mock.Options{Script: []mock.Reply{{Content: "a b c", DelayMS: 1000}}, Delay: time.Minute, TokenDelay: time.Second})
		start := time.Now()
		stream, err := clientFor(model).CreateChatCompletionStream(t.Context(), ask("hi"))
		require.NoError(t, err)
		for i := range 3 {
			_, err := stream.Recv()
			require.NoError(t, err)
			assert.Equal(t, time.Duration(61+i)*time.Second, time.Since(start))
		}
		assert.Equal(t, 1, model.OpenBodies())
		require.NoError(t, stream.Close())
		assert.Zero(t, model.OpenBodies())
	})
}

func TestCancellingLeavesNothingBehind(t *testing.T) {
	for _, reply := range []mock.Reply{{Hang: true}, {DelayMS: 5000}, {Content: "x", Stall: true}} {
		synctest.Test(t, func(t *testing.T) {
			model := mocktest.New(t, mock.Options{Script: []mock.Reply{reply, reply}})
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			for range 2 {
				_, err := clientFor(model).CreateChatCompletion(ctx, ask("hi"))
				require.ErrorIs(t, err, context.DeadlineExceeded)
			}
			assert.Len(t, model.Requests(), 1, "a request that is cancelled already is not sent")

			config := openai.DefaultConfig("")
			impatient := model.HTTPClient()
			impatient.Timeout = time.Second
			config.BaseURL, config.HTTPClient = mock.BaseURL, impatient
			_, err := openai.NewClientWithConfig(config).CreateChatCompletion(t.Context(), ask("hi"))
			require.ErrorIs(t, err, context.DeadlineExceeded)
		})
	}
}

func TestConcurrentRequestsEachGetAReply(t *testing.T) {
	script := make([]mock.Reply, 20)
	for i := range script {
		script[i].Content = fmt.Sprint(i)
	}
	client := clientFor(mocktest.New(t, mock.Options{Script: script}))
	got := make([]mock.Reply, len(script))
	var wg sync.WaitGroup
	for i := range script {
		wg.Go(func() {
			if resp, err := client.CreateChatCompletion(t.Context(), ask("hi")); assert.NoError(t, err) {
				got[i].Content = resp.Choices[0].Message.Content
			}
		})
	}
	wg.Wait()
	assert.ElementsMatch(t, script, got)
}

func TestForgetKeepsNoRequests(t *testing.T) {
	model := mock.New(mock.Options{Forget: true})
	post(t, model, withMessages(userMessage))
	post(t, model, "{")
	assert.Empty(t, model.Requests())
}

func TestServeRunsUntilCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var client *openai.Client
	require.NoError(t, mock.Serve(ctx, "127.0.0.1:0", mock.Options{}, func(url string) {
		defer cancel()
		client = clientAt(url)
		_, err := client.CreateChatCompletion(ctx, ask("hi"))
		require.NoError(t, err)

		taken := strings.TrimSuffix(strings.TrimPrefix(url, "http://"), "/v1")
		_, err = mock.Listen(taken, mock.Options{})
		require.ErrorContains(t, err, "give a free HOST:PORT")
	}))
	require.NotNil(t, client)
}

func TestUnknownDialect(t *testing.T) {
	opts := mock.Options{Dialect: "klingon"}
	require.ErrorContains(t, opts.Validate(), `unknown dialect "klingon"; choose one of openai, azure`)
	status, body := post(t, mock.New(opts), withMessages(userMessage))
	assert.Equal(t, http.StatusBadRequest, status)
	assert.True(t, json.Valid([]byte(body)))
	assert.Contains(t, body, "klingon")
}
