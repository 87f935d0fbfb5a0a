package tool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
)

type Place struct {
	City string `json:"city" jsonschema:"the city's name"`
}

type Report struct {
	Celsius int `json:"celsius"`
}

func Measure(_ context.Context, place Place) (Report, error) {
	if place.City == "Lima" {
		return Report{}, fmt.Errorf("the station in %s is offline", place.City)
	}
	return Report{Celsius: 4}, nil
}

func Example() {
	weather := tool.Must(tool.New("get_weather", "Report the weather in one city.", Measure))
	box, err := tool.NewToolbox(weather)
	if err != nil {
		log.Fatal(err)
	}
	for _, call := range []message.ToolCall{
		message.NewToolCall("call_1", "get_weather", `{"city":"Oslo"}`),
		message.NewToolCall("call_2", "get_weather", `{"city":"Lima"}`),
		message.NewToolCall("call_3", "get_weather", `{}`),
		message.NewToolCall("call_4", "get_rain", `{}`),
	} {
		answer, err := box.Answer(context.Background(), call)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(message.Transcript([]message.BaseMessage{message.AI("", call), answer}))
	}
	// Output:
	// ai     call_1 get_weather {"city":"Oslo"}
	// tool   call_1 {"celsius":4}
	// ai     call_2 get_weather {"city":"Lima"}
	// tool   call_2 (failed) Error: the station in Lima is offline
	// ai     call_3 get_weather {}
	// tool   call_3 (failed) Error: bad arguments: required: missing properties: ["city"]
	// ai     call_4 get_rain {}
	// tool   call_4 (failed) Error: there is no tool named "get_rain"; the tools are ["get_weather"]
}

// What a request's "tools" holds on the wire.
func ExampleToolbox_Specs() {
	box, err := tool.NewToolbox(tool.Must(tool.New("get_weather", "Report the weather in one city.", Measure)))
	if err != nil {
		log.Fatal(err)
	}
	sent, err := wire.New(wire.Config{}).NewRequest(llm.Request{Tools: box.Specs()})
	if err != nil {
		log.Fatal(err)
	}
	text, _ := json.MarshalIndent(sent.Tools[0], "", "  ")
	fmt.Println(string(text))
	// Output:
	// {
	//   "function": {
	//     "name": "get_weather",
	//     "description": "Report the weather in one city.",
	//     "parameters": {
	//       "type": "object",
	//       "properties": {
	//         "city": {
	//           "type": "string",
	//           "description": "the city's name"
	//         }
	//       },
	//       "required": [
	//         "city"
	//       ],
	//       "additionalProperties": false
	//     }
	//   },
	//   "type": "function"
	// }
}
