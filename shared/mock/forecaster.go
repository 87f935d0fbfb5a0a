package mock

import (
	"regexp"
	"strings"
)

var cityPattern = regexp.MustCompile(`\bin (\p{Lu}[\p{L} ]*)`)

// Forecast is the forecaster's reply to a request. It depends on nothing else.
func Forecast(req Request) Reply {
	at := lastIndex(req.Messages, roleUser)
	if at < 0 {
		return Reply{Content: "Ask me about the weather."}
	}
	question, last := req.Messages[at].Content, req.Messages[len(req.Messages)-1]
	weather := func(city string) Reply {
		return Reply{ToolCalls: []Call{{Name: "get_weather_for_location", Arguments: string(marshal(map[string]string{"city": city}))}}}
	}
	if _, ok := req.tool("get_weather_for_location"); !ok {
		return Reply{Content: "I cannot look the weather up without a tool."}
	}
	if last.Role == roleTool {
		if req.Messages[lastIndex(req.Messages, roleAssistant)].ToolCalls[0].Name == "get_user_location" {
			return weather(last.Content)
		}
		text := last.Content + " The outlook is sun-believable."
		if _, ok := req.tool("ResponseFormat"); ok {
			return Reply{ToolCalls: []Call{{Name: "ResponseFormat", Arguments: string(marshal(map[string]string{"punny_response": text, "weather_conditions": last.Content}))}}}
		}
		return Reply{Content: text}
	}
	if city := cityPattern.FindStringSubmatch(question); city != nil {
		return weather(city[1])
	}
	for i := at; i >= 0 && strings.Contains(question, "sure"); i-- {
		for _, call := range req.Messages[i].ToolCalls {
			if call.Name == "get_weather_for_location" {
				return Reply{ToolCalls: []Call{{Name: call.Name, Arguments: call.Arguments}}}
			}
		}
	}
	return Reply{ToolCalls: []Call{{Name: "get_user_location", Arguments: "{}"}}}
}
