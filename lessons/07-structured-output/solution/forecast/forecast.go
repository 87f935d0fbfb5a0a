// Package forecast is the forecaster with a structured answer.
//
// Role: example.
package forecast

import (
	"encoding/json"
	"errors"
	"strings"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
)

// Answer is how the forecaster ends a turn.
type Answer struct {
	PunnyResponse     string `json:"punny_response" jsonschema:"What to tell the user, with a pun."`
	WeatherConditions string `json:"weather_conditions,omitempty" jsonschema:"The weather in a few plain words, if known."`
}

// Validate refuses an answer that would leave the user with nothing to read.
func (a Answer) Validate() error {
	if strings.TrimSpace(a.PunnyResponse) == "" {
		return errors.New("punny_response is empty")
	}
	return nil
}

// New draws the forecaster, with model as its model. To change its tools first,
// hand forecaster.Config to structured.New[Answer] yourself.
func New(model llm.Model) (*chat.Builder, error) {
	config, err := forecaster.Config(model)
	if err != nil {
		return nil, err
	}
	return structured.New[Answer](config)
}

// Text returns what a page shows for a structured answer, which may be a
// StructuredResponse or the Args of an accepted call. JSON of another shape is
// shown as it is.
func Text(response json.RawMessage) string {
	var answer Answer
	if json.Unmarshal(response, &answer) != nil || answer.PunnyResponse == "" {
		return string(response)
	}
	return answer.PunnyResponse
}
