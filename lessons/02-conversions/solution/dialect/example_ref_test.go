package dialect_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/02-conversions/solution/dialect"
	"example.com/agent-workbook/shared/fault"
)

func ExampleOutgoing_Adapt() {
	var server dialect.Server
	out, err := server.Prepare(dialect.Request{ChatCompletionRequest: openai.ChatCompletionRequest{Model: "m", ToolChoice: "required"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(out.Body))
	if out.Adapt(fault.Failure{Status: 400, Message: "Thinking mode does not support this tool_choice"}) {
		fmt.Println(string(out.Body))
	}
	// Output:
	// {"model":"m","stream":false,"tool_choice":"required","messages":[]}
	// {"model":"m","stream":false,"messages":[]}
}

func ExampleReply_Read() {
	body := `data: {"choices":[{"delta":{"content":"<think>A pun.</think>Sun"}}]}

data: {"choices":[{"delta":{"content":"ny"},"finish_reason":"stop"}]}
`
	var reply dialect.Reply
	for piece, err := range reply.Read(&http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}) {
		fmt.Printf("%q %q %v\n", piece.Reasoning, piece.Text, err)
	}
	// Output:
	// "A pun." "Sun" <nil>
	// "" "ny" <nil>
}
