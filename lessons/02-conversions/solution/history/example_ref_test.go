package history_test

import (
	"fmt"
	"log"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/history"
)

func Example() {
	stored, err := history.Read(strings.NewReader(`[
		{"role": "user", "content": "Rain in Cork?"},
		{"type": "ai", "data": {"content": "Always."}}]`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(message.StoredTranscript(stored))
	// Output:
	// human  Rain in Cork?
	// ai     Always.
}
