package mock

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Forecast is the forecaster's reply to a request. It depends on nothing else.
func Forecast(req Request) Reply {
	t := readTurn(req)
	calls, final := t.think()
	if req.ToolChoiceName != "" {
		calls = t.forcedCalls(calls)
	}
	if len(calls) == 0 {
		if tool := t.toolForAnswer(); tool != nil {
			calls = []Call{t.callWith(tool, final)}
		}
	}
	if len(calls) == 0 {
		return Reply{Content: t.formatted(final), Reasoning: "I have what I need to answer."}
	}
	if req.OneCall {
		calls = calls[:1]
	}
	return Reply{ToolCalls: calls, Reasoning: "I should call " + calls[0].Name + "."}
}

// turn is the user's last message and what has happened since.
type turn struct {
	req      Request
	earlier  []Message
	question string
	images   int
	asked    intent
	results  []result
	tools    toolbox
}

// result is a call of this turn with its tool message.
type result struct {
	call Call
	text string
}

// toolbox sorts the offered tools by use. A nil tool is not on offer.
type toolbox struct {
	weather, location, alert *Tool
	answer                   *Tool // a response format posing as a tool
	forecaster, alerter      *Tool // other agents
	others                   []*Tool
}

func readTurn(req Request) turn {
	tools := sortTools(req)
	req.Messages = withoutReminders(req, tools.answer)
	t := turn{req: req, tools: tools}
	at := lastIndex(req.Messages, roleUser)
	if at >= 0 {
		t.earlier, t.question, t.images = req.Messages[:at], bothEnds(req.Messages[at].Content), len(req.Messages[at].Images)
	}
	t.asked = readIntent(t.question)
	calls := map[string]Call{}
	for _, msg := range req.Messages[at+1:] {
		for _, call := range msg.ToolCalls {
			calls[call.ID] = call
		}
		if msg.Role == roleTool {
			t.results = append(t.results, result{calls[msg.ToolCallID], clip(strings.TrimSpace(msg.Content), maxQuoted)})
		}
	}
	return t
}

// The forecaster's own tools. Others are taken for them by their names.
const (
	weatherTool  = "get_weather_for_location"
	locationTool = "get_user_location"
	alertTool    = "send_storm_alert"
	answerTool   = "ResponseFormat"
)

func sortTools(req Request) toolbox {
	var box toolbox
	var agents []*Tool
	for i := range req.Tools {
		tool := &req.Tools[i]
		var slot **Tool
		switch name := strings.ToLower(tool.Name); {
		case tool.Name == answerTool, req.ToolChoice == "required" && namedLikeType(tool.Name):
			slot = &box.answer
		case strings.HasPrefix(name, "ask_"):
			agents = append(agents, tool)
			continue
		case strings.Contains(name, "alert"):
			slot = &box.alert
		case strings.Contains(name, "weather"), strings.Contains(name, "forecast"):
			slot = &box.weather
		case strings.Contains(name, "location"):
			slot = &box.location
		}
		own := slices.Contains([]string{weatherTool, locationTool, alertTool, answerTool}, tool.Name)
		if slot != nil && (*slot == nil || own) {
			tool, *slot = *slot, tool
		}
		if tool != nil {
			box.others = append(box.others, tool)
		}
	}
	box.forecaster, box.alerter = sortAgents(agents)
	return box
}

// namedLikeType spots a response format: libraries name the tool after its type.
func namedLikeType(name string) bool {
	return name != "" && unicode.IsUpper(rune(name[0])) && !strings.HasPrefix(name, "Get")
}

// sortAgents goes by name, and else gives the weather to the first and alerts to the second.
func sortAgents(agents []*Tool) (forecaster, alerter *Tool) {
	take := func(words ...string) *Tool {
		for i, agent := range agents {
			if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(agent.Name, word) }) {
				agents = slices.Delete(agents, i, i+1)
				return agent
			}
		}
		return nil
	}
	alerter, forecaster = take("alert"), take("forecast", "weather")
	if forecaster == nil {
		forecaster = take("ask_")
	}
	if alerter == nil {
		alerter = take("ask_")
	}
	return forecaster, alerter
}

func (t turn) canCall(tool *Tool) bool { return tool != nil && t.req.ToolChoice != "none" }

// resultsOf returns this turn's results from a tool, which goes by its usual
// name if it is no longer on offer.
func (t turn) resultsOf(tool *Tool, usualName string) []result {
	name := usualName
	if tool != nil {
		name = tool.Name
	}
	return slices.DeleteFunc(slices.Clone(t.results), func(r result) bool { return r.call.Name != name })
}

// forcedCalls obeys a tool_choice that names a tool.
func (t turn) forcedCalls(wanted []Call) []Call {
	wanted = slices.DeleteFunc(wanted, func(call Call) bool { return call.Name != t.req.ToolChoiceName })
	if len(wanted) > 0 {
		return wanted
	}
	tool, _ := t.req.tool(t.req.ToolChoiceName)
	t.req.ToolChoice = "none" // say what can be said with the results so far
	_, final := t.think()
	return []Call{t.callWith(&tool, final)}
}

// toolForAnswer is the tool to call once there is nothing left to look up, or
// nil if the answer is text.
func (t turn) toolForAnswer() *Tool {
	required := t.req.ToolChoice == "required" && len(t.req.Tools) > 0
	if t.canCall(t.tools.answer) {
		given := t.resultsOf(t.tools.answer, answerTool)
		if required || len(given) == 0 || given[len(given)-1].failed() {
			return t.tools.answer
		}
	}
	if !required {
		return nil
	}
	if others := t.tools.others; len(others) > 0 {
		return others[len(others)-1]
	}
	return cmp.Or(t.tools.location, t.tools.weather, t.tools.forecaster, &t.req.Tools[0])
}

func (t turn) callWith(tool *Tool, f facts) Call {
	return Call{Name: tool.Name, Arguments: fill(tool.Parameters, f)}
}

func (t turn) formatted(final facts) string {
	switch {
	case t.req.ResponseSchema != nil:
		return fill(t.req.ResponseSchema, final)
	case strings.HasPrefix(t.req.ResponseFormat, "json"):
		return fill([]byte(`{"properties":{"punny_response":{},"weather_conditions":{}},"required":["punny_response"]}`), final)
	}
	return final.text
}
