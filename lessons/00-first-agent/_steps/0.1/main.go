// Agent is your first agent. It grows through the exercises of lesson 00.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/sashabaranov/go-openai"
)

func main() {
	log.SetFlags(0)
	config := openai.DefaultConfig(os.Getenv("OPENAI_API_KEY"))
	config.BaseURL = os.Getenv("OPENAI_BASE_URL")
	client := openai.NewClientWithConfig(config)
	request := openai.ChatCompletionRequest{Model: os.Getenv("OPENAI_MODEL")}

	lines := bufio.NewScanner(os.Stdin)
	fmt.Print("> ")
	if !lines.Scan() {
		return
	}
	request.Messages = []openai.ChatCompletionMessage{{Role: "user", Content: lines.Text()}}
	response, err := client.CreateChatCompletion(context.Background(), request)
	if err != nil {
		log.Fatal("error: ", err)
	}
	fmt.Println(response.Choices[0].Message.Content)
}
