package schema_test

import (
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/04-tool-messages/solution/schema"
)

func ExampleFor() {
	type trip struct {
		Cities []string `json:"cities"`
	}
	s, err := schema.For[trip]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(s.JSON))
	fmt.Println(s.Validate([]byte(`{}`)))
	// Output:
	// {"type":"object","properties":{"cities":{"type":"array","items":{"type":"string"}}},"required":["cities"],"additionalProperties":false}
	// required: missing properties: ["cities"]
}

func ExampleParse() {
	s, err := schema.Parse([]byte(`{"enum": ["yes", "no"]}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Validate([]byte(`"yes"`)))
	fmt.Println(s.Validate([]byte(`"maybe"`)))
	// Output:
	// <nil>
	// enum: maybe does not equal any of: [yes no]
}
