// Agent is your first agent. It grows through the exercises of lesson 00.
package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"

	"github.com/sashabaranov/go-openai"
)

var tools = []openai.Tool{
	{Type: "function", Function: &openai.FunctionDefinition{
		Name:        "list_files",
		Description: "List the files in the user's folder.",
		Parameters:  json.RawMessage(`{"type": "object", "properties": {}}`),
	}},
	{Type: "function", Function: &openai.FunctionDefinition{
		Name:        "read_file",
		Description: "Read a text file in the user's folder.",
		Parameters:  json.RawMessage(`{"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}`),
	}},
}

func main() {
	log.SetFlags(0)
	config := openai.DefaultConfig(os.Getenv("OPENAI_API_KEY"))
	config.BaseURL = os.Getenv("OPENAI_BASE_URL")
	client := openai.NewClientWithConfig(config)
	request := openai.ChatCompletionRequest{Model: os.Getenv("OPENAI_MODEL"), Tools: tools}

	lines := bufio.NewScanner(os.Stdin)
	for {
		fmt.Print("> ")
		if !lines.Scan() {
			break
		}
		if lines.Text() == "" {
			continue
		}
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: "user", Content: lines.Text()})
		for {
			response, err := client.CreateChatCompletion(context.Background(), request)
			if err != nil {
				log.Fatal("error: ", err)
			}
			reply := response.Choices[0].Message
			request.Messages = append(request.Messages, reply)
			if len(reply.ToolCalls) == 0 {
				fmt.Println(reply.Content)
				break
			}
			for _, call := range reply.ToolCalls {
				fmt.Println("  calling", call.Function.Name, call.Function.Arguments)
				result, err := runTool(call.Function)
				if err != nil {
					result = "error: " + err.Error()
				}
				result = cmp.Or(result, "(empty)") // a server refuses a message with no content
				request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: "tool", ToolCallID: call.ID, Content: result})
			}
		}
	}
	if err := lines.Err(); err != nil {
		log.Fatal("error: ", err)
	}
}

func runTool(call openai.FunctionCall) (string, error) {
	folder, err := os.OpenRoot(".") // refuses every path that leads out of the folder
	if err != nil {
		return "", err
	}
	defer folder.Close()
	switch call.Name {
	case "list_files":
		names, err := fs.Glob(folder.FS(), "*")
		return strings.Join(names, "\n"), err
	case "read_file":
		var args struct{ Path string }
		if err := json.Unmarshal([]byte(call.Arguments), &args); err != nil {
			return "", err
		}
		text, err := folder.ReadFile(args.Path)
		return string(text), err
	}
	return "", fmt.Errorf("there is no tool named %q", call.Name)
}
