package mock

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The forecaster remembers nothing. These functions search the request.

const (
	maxRecalledCities = 5
	maxRecalledBytes  = 60 // of one name
)

var (
	// Group 1 is a phrase that is followed by a name for certain.
	introduction = regexp.MustCompile(`(?i)\b(?:(my name is|my name['’]s|user['’]s name is|user name is|name:|(?:i am|i['’]m|user is) (?:called|named))|call me|i am|i['’]m) +`)
	// cityMention finds a city in a report, in a call's arguments, or in a summary's list.
	cityMention = regexp.MustCompile(`sunny in ([^!?\n"]+)!|"city\\?": ?\\?"([^"\\]+)|Recent cities: ((?:\b(?i:st|ste|mt|ft)\. |\.\pL|[^.\n])+)`)

	summaryAsked   = regexp.MustCompile(`(?i)\bsummari[sz]e\b|\bsummary of\b|\bsum up\b`)
	weatherSummary = regexp.MustCompile(`(?i)^[^\n]{0,30}\bsummar\w+ (of )?the (weather|forecast) (in|for|outside|here)\b`)
	// A system message that only holds "a summary of" something is not asking for one.
	summaryOrdered = regexp.MustCompile(`(?i)\bsummari[sz]e\b|\b(write|give|make|produce|create|update|extend|keep|maintain|reply with)\b[^.:\n]{0,40}\bsummary\b`)
)

// findName returns the last name that the user is given in a text.
func findName(text string) string {
	for _, at := range slices.Backward(introduction.FindAllStringSubmatchIndex(text, -1)) {
		certain := at[2] >= 0
		var name []string
		line, _, _ := strings.Cut(prefix(text[at[1]:], maxRecalledBytes), "\n")
		for i, w := range splitWords(line) {
			// "My name is Will" names someone; "I'm Cold" does not.
			first := i == 0 && certain && (w.capital() || !w.common())
			if !first && (!w.capital() || w.common()) {
				break
			}
			name = append(name, string(w))
		}
		if len(name) > 0 {
			return strings.Join(name, " ")
		}
	}
	return ""
}

func recallName(messages []Message) string {
	for _, msg := range slices.Backward(messages) {
		// A system prompt's own "I am Sunny" would be about the model.
		if msg.Role == roleTool || msg.Role != roleUser && !strings.Contains(strings.ToLower(msg.Content), "name") {
			continue
		}
		if name := findName(msg.Content); name != "" {
			return name
		}
	}
	return ""
}

// recallCities returns the cities that came up last, oldest first.
func recallCities(messages []Message, most int) []string {
	var newestFirst []string
	note := func(cities []string) (enough bool) {
		for _, city := range slices.Backward(cities) {
			if city != "" && len(newestFirst) < most {
				newestFirst = unique(append(newestFirst, prefix(city, maxRecalledBytes)))
			}
		}
		return len(newestFirst) == most
	}
search:
	for _, msg := range slices.Backward(messages) {
		for _, call := range slices.Backward(msg.ToolCalls) {
			note([]string{cityOf(call.Arguments)})
		}
		// Line by line, since one message may hold a whole transcript.
		for _, line := range slices.Backward(strings.Split(msg.Content, "\n")) {
			if note(citiesInLine(bothEnds(line), msg.Role == roleUser)) {
				break search
			}
		}
	}
	slices.Reverse(newestFirst)
	return newestFirst
}

func citiesInLine(line string, fromUser bool) []string {
	var cities []string
	for _, match := range cityMention.FindAllStringSubmatch(line, -1) {
		cities = append(cities, match[1]+match[2])
		cities = append(cities, strings.Split(match[3], "; ")...)
	}
	if len(cities) > 0 || !fromUser || summaryAsked.MatchString(line) {
		return cities
	}
	asked := readIntent(line)
	return append(asked.cities, asked.alertCities...)
}

func (t turn) wantsSummary() bool {
	if summaryAsked.MatchString(t.question) {
		return !weatherSummary.MatchString(t.question)
	}
	// An agent's prompt may say "then summarise their answers", but an agent has tools.
	if len(t.req.Tools) > 0 || len(t.req.Messages) == 0 {
		return false
	}
	prompt := t.req.Messages[0]
	return prompt.instructs() && summaryOrdered.MatchString(bothEnds(prompt.Content))
}

// summarise words its facts so that a later request can read them back.
func summarise(messages []Message) string {
	var said []string
	if name := recallName(messages); name != "" {
		said = append(said, fmt.Sprintf("The user's name is %s.", name))
	}
	if cities := recallCities(messages, maxRecalledCities); len(cities) > 0 {
		said = append(said, fmt.Sprintf("Recent cities: %s.", strings.Join(cities, "; ")))
	}
	if n := lastCallNumber(messages); n > 0 {
		said = append(said, fmt.Sprintf("The last tool call was call_%d.", n))
	}
	if len(said) == 0 {
		return "No name or city has come up so far."
	}
	return strings.Join(said, " ")
}
