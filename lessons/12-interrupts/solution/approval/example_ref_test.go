package approval_test

import (
	"context"
	"encoding/json"
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
)

// threadCalling returns a new thread of an agent whose model makes these calls in one reply.
func threadCalling(tools []tool.Tool, calls ...message.ToolCall) conversation.Thread {
	model := func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		if len(request.Messages) > 1 {
			return message.AI("Done."), nil
		}
		return message.AI("", calls...), nil
	}
	b, _ := agent.New(agent.Config{Model: model, Tools: tools})
	percall.Split(b, percall.DefaultLimit)
	g, _ := b.Compile()
	return conversation.In(g, new(store.Memory), "main")
}

type target struct {
	City string `json:"city"`
}

var warn = tool.Must(tool.New("warn", "Warn a city.", func(_ context.Context, t target) (string, error) {
	return "Warned " + t.City + ".", nil
}))

func ExampleRequire() {
	ctx := context.Background()
	for _, decision := range []string{
		`{"approve":true}`,
		`{"approve":true,"args":{"city":"Lima"}}`,
		`{"approve":false,"reason":"It is only drizzle."}`,
	} {
		thread := threadCalling([]tool.Tool{approval.Require(warn)}, message.NewToolCall("call_1", "warn", `{"city":"Oslo"}`))
		_, _ = thread.Start(chat.Add(message.Human("Warn Oslo."))).Final(ctx)
		waiting, _ := interrupt.Pending(ctx, thread)
		state, _ := interrupt.Resume(thread, interrupt.Answers{waiting[0].ID: json.RawMessage(decision)}).Final(ctx)

		fmt.Println("question:", string(waiting[0].Value))
		fmt.Println("answer:  ", decision)
		fmt.Println("result:  ", state.Messages[2].Text())
		fmt.Println()
	}
	// Output:
	// question: {"tool":"warn","args":{"city":"Oslo"}}
	// answer:   {"approve":true}
	// result:   Warned Oslo.
	//
	// question: {"tool":"warn","args":{"city":"Oslo"}}
	// answer:   {"approve":true,"args":{"city":"Lima"}}
	// result:   Warned Lima. The user changed the arguments to {"city":"Lima"}.
	//
	// question: {"tool":"warn","args":{"city":"Oslo"}}
	// answer:   {"approve":false,"reason":"It is only drizzle."}
	// result:   Error: the user rejected this call, so it did not run. It is only drizzle.
}

// The model asks for an edit and then for the tests. The tests do not wait.
func ExampleRequire_order() {
	ctx, file := context.Background(), "broken"
	edit := tool.Must(tool.New("edit_file", "Fixes the file.", func(context.Context, struct{}) (string, error) {
		file = "fixed"
		return "Saved.", nil
	}))
	test := tool.Must(tool.New("run_tests", "Tests the file.", func(context.Context, struct{}) (string, error) {
		return "The file is " + file + ".", nil
	}))
	thread := threadCalling([]tool.Tool{approval.Require(edit), test},
		message.NewToolCall("call_1", "edit_file", "{}"), message.NewToolCall("call_2", "run_tests", "{}"))

	_, _ = thread.Start(chat.Add(message.Human("Fix it, then test it."))).Final(ctx)
	state, _ := interrupt.Resume(thread, interrupt.Answers{"2.0/approve": json.RawMessage(`{"approve":true}`)}).Final(ctx)
	fmt.Println(message.Transcript(state.Messages[:4]))
	// Output:
	// human  Fix it, then test it.
	// ai     call_1 edit_file {}
	//        call_2 run_tests {}
	// tool   call_1 Saved.
	// tool   call_2 The file is broken.
}
