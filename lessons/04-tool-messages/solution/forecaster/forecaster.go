// Package forecaster is the agent that grows through this course: a weather
// forecaster with a weakness for puns.
//
// Role: example.
package forecaster

import (
	"context"
	"errors"
	"strings"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/userid"
)

// System is the forecaster's system prompt.
const System = "You are a weather forecaster who answers in puns. Never forecast until you know the place. " +
	"If the user means where they are, look that up first."

// Place is the argument of Weather.
type Place struct {
	City string `json:"city"`
}

// Weather reports the weather in a city, without the trouble of looking.
func Weather(_ context.Context, place Place) (string, error) {
	if strings.TrimSpace(place.City) == "" {
		return "", errors.New("the city is empty: name one")
	}
	return "It's always sunny in " + place.City + "!", nil
}

// Config returns the forecaster, with model as its model. Its user is the one
// that userid.With put in the run's context, or else the one that WithUser did.
func Config(model llm.Model) (agent.Config, error) {
	locate := func(ctx context.Context, none struct{}) (string, error) {
		if id, ok := userid.From(ctx); ok {
			ctx = WithUser(ctx, id)
		}
		return UserLocation(ctx, none)
	}
	location, err := tool.New("get_user_location", "Find out where the current user is.", locate)
	if err != nil {
		return agent.Config{}, err
	}
	weather, err := tool.New("get_weather_for_location", "Report the weather in one city.", Weather)
	if err != nil {
		return agent.Config{}, err
	}
	return agent.Config{Model: model, System: System, Tools: []tool.Tool{location, weather}}, nil
}
