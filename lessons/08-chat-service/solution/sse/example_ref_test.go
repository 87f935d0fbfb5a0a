package sse_test

import (
	"fmt"
	"log"
	"net/http/httptest"

	"example.com/agent-workbook/lessons/08-chat-service/solution/sse"
)

func ExampleWrite() {
	response := httptest.NewRecorder()
	if err := sse.Write(response, "token", "Sunny.\nTake a hat."); err != nil {
		log.Fatal(err)
	}
	fmt.Print(response.Body)
	for event := range sse.Read(response.Body) {
		fmt.Printf("the client reads %s %q\n", event.Name, event.Data)
	}
	// Output:
	// event: token
	// data: Sunny.
	// data: Take a hat.
	//
	// the client reads token "Sunny.\nTake a hat."
}
