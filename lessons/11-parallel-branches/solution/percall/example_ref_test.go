package percall_test

import (
	"context"
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
)

// twoCalls stands in for a model. It calls both tools in one reply.
func twoCalls(first, second string) llm.Model {
	return func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		if len(request.Messages) > 1 {
			return message.AI("Done."), nil
		}
		return message.AI("", message.NewToolCall("call_1", first, "{}"), message.NewToolCall("call_2", second, "{}")), nil
	}
}

func ExampleSplit() {
	ping := tool.Must(tool.New("ping", "Answers pong.", func(context.Context, struct{}) (string, error) { return "pong", nil }))
	b, _ := agent.New(agent.Config{Model: twoCalls("ping", "ping"), Tools: []tool.Tool{ping}})
	percall.Split(b, percall.DefaultLimit)
	g, _ := b.Compile()

	for step := range g.Start(chat.Add(message.Human("Ping twice.")))(context.Background()) {
		for _, task := range step.Next {
			fmt.Printf("task %d: %s(%s)\n", task.ID, task.Node, task.Input)
		}
	}
	// Output:
	// task 0: model()
	// task 0: tools({"id":"call_1","name":"ping","args":{}})
	// task 1: tools({"id":"call_2","name":"ping","args":{}})
	// task 0: model()
}

// The model asks for an edit and then for the tests, but the tests run first.
func ExampleSplit_order() {
	file, tested := "broken", make(chan struct{})
	edit := tool.Must(tool.New("edit_file", "Fixes the file.", func(context.Context, struct{}) (string, error) {
		<-tested // stands in for a slow disk
		file = "fixed"
		return "Saved.", nil
	}))
	test := tool.Must(tool.New("run_tests", "Tests the file.", func(context.Context, struct{}) (string, error) {
		defer close(tested)
		return "The file is " + file + ".", nil
	}))
	b, _ := agent.New(agent.Config{Model: twoCalls("edit_file", "run_tests"), Tools: []tool.Tool{edit, test}})
	percall.Split(b, percall.DefaultLimit)
	g, _ := b.Compile()

	state, _ := g.Start(chat.Add(message.Human("Fix it, then test it."))).Final(context.Background())
	fmt.Println(message.Transcript(state.Messages[:4]))
	// Output:
	// human  Fix it, then test it.
	// ai     call_1 edit_file {}
	//        call_2 run_tests {}
	// tool   call_1 Saved.
	// tool   call_2 The file is broken.
}
