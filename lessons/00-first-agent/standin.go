package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"example.com/agent-workbook/shared/mock"
)

const (
	abilities = `I am a mock, and I match words. Try "My name is Ada", "What is my name?", "Which files do I have?", ` +
		`"Read trip.txt" or "When is the train for my trip?".`
	// stubbornRequests is how many requests a stubborn turn gets before the credit runs out.
	stubbornRequests = 6
)

var (
	givesName = regexp.MustCompile(`(?i)\b(?:my name is|call me) (\pL[\pL'-]*)`)
	asksName  = regexp.MustCompile(`(?i)\bmy name\b|\bwho am i\b`)
	greets    = regexp.MustCompile(`(?i)^\W*(hi|hello|hey)\b`)
	asksHelp  = regexp.MustCompile(`(?i)\bwhat can you do\b|^\W*help\W*$|\bwho are you\b`)
	asksList  = regexp.MustCompile(`(?i)\b(files?|folder|directory|ls)\b`)
	asksAdd   = regexp.MustCompile(`(?i)\b(?:add|append|write) (.+) to (\S*\w\.\w+)`)
	fileName  = regexp.MustCompile(`[\pL\d_./\\~:-]*[\pL\d_]\.[a-z]{2,4}\b|\B(?:\.\.?)?/[\w./-]*\w`)
	word      = regexp.MustCompile(`\pL{4,}`)
	failure   = regexp.MustCompile(`(?i)^\W*(error|failed|cannot)\b|no such file|escapes from`)
	refusal   = regexp.MustCompile(`(?i)\b(said no|refused|denied|declined|rejected|not (allowed|approved?))\b`)
	listMarks = regexp.MustCompile(`\s*[\n,]\s*`)
)

// A standIn plays a model that helps with a folder of files. Like a real one,
// it knows only what a request holds, and calls only the tools on offer.
type standIn struct {
	stubborn bool
	request  mock.Request
	question string
	results  []result // of this turn
}

type result struct {
	call mock.Call
	text string
}

func (r result) failed() bool { return failure.MatchString(r.text) }

func (s standIn) reply(request mock.Request) mock.Reply {
	s.read(request)
	if s.stubborn && len(s.results) > 0 && s.results[len(s.results)-1].failed() {
		return s.repeat()
	}
	switch q := s.question; {
	case asksAdd.MatchString(q):
		return s.add(asksAdd.FindStringSubmatch(q))
	case fileName.MatchString(q):
		return s.readFiles(fileName.FindAllString(q, -1))
	case givesName.MatchString(q):
		return say("Nice to meet you, %s.", givesName.FindStringSubmatch(q)[1])
	case asksName.MatchString(q):
		return s.recallName()
	case greets.MatchString(q) && len(strings.Fields(q)) < 4:
		return say("Hello! Ask me about your files.")
	case asksHelp.MatchString(q):
		return say(abilities)
	}
	return s.search()
}

func (s *standIn) read(request mock.Request) {
	s.request = request
	calls := map[string]mock.Call{}
	for _, m := range request.Messages {
		for _, call := range m.ToolCalls {
			calls[call.ID] = call
		}
		switch m.Role {
		case "user":
			s.question, s.results = m.Content, nil
		case "tool":
			s.results = append(s.results, result{calls[m.ToolCallID], strings.TrimSpace(m.Content)})
		}
	}
}

func (s standIn) repeat() mock.Reply {
	if len(s.results)+1 >= stubbornRequests {
		return mock.Reply{Status: http.StatusPaymentRequired, Error: "You have used all of your credit."}
	}
	again := s.results[len(s.results)-1].call
	again.ID = ""
	return mock.Reply{ToolCalls: []mock.Call{again}}
}

func (s standIn) recallName() mock.Reply {
	for _, m := range slices.Backward(s.request.Messages) {
		if match := givesName.FindStringSubmatch(m.Content); match != nil && m.Role == "user" {
			return say("Your name is %s.", match[1])
		}
	}
	return say("I do not know. Your name is not in the messages that you sent me.")
}

func (s standIn) add(match []string) mock.Reply {
	items, path := strings.Split(match[1], " and "), match[2]
	done := s.resultsOf("append_file")
	if len(done) == 0 {
		var arguments []map[string]string
		for _, item := range items {
			arguments = append(arguments, map[string]string{"path": path, "text": item})
		}
		return s.call("append_file", arguments...)
	}
	var said []string
	for i, r := range done[:min(len(done), len(items))] {
		if r.failed() || refusal.MatchString(r.text) {
			said = append(said, fmt.Sprintf("I did not add %s (%s).", items[i], r.text))
		} else {
			said = append(said, fmt.Sprintf("I added %s to %s.", items[i], path))
		}
	}
	return say("%s", strings.Join(said, " "))
}

func (s standIn) readFiles(paths []string) mock.Reply {
	done := s.resultsOf("read_file")
	if len(done) == 0 {
		var arguments []map[string]string
		for _, path := range paths {
			arguments = append(arguments, map[string]string{"path": path})
		}
		return s.call("read_file", arguments...)
	}
	var said []string
	for i, r := range done[:min(len(done), len(paths))] {
		if r.failed() {
			said = append(said, fmt.Sprintf("I could not read %s (%s).", paths[i], r.text))
		} else {
			said = append(said, fmt.Sprintf("%s says:\n%s", paths[i], r.text))
		}
	}
	return say("%s", strings.Join(said, "\n"))
}

// search lists the files, reads the one whose name the question mentions, and
// quotes the line that shares most words with the question.
func (s standIn) search() mock.Reply {
	listed := s.resultsOf("list_files")
	if len(listed) == 0 {
		return s.call("list_files", map[string]string{})
	}
	names := fileName.FindAllString(listed[0].text, -1)
	name := s.closest(names)
	switch {
	case name == "" && asksList.MatchString(s.question):
		return say("You have these files: %s.", listMarks.ReplaceAllString(listed[0].text, ", "))
	case name == "":
		return say("No file has a name that fits your question. %s", abilities)
	}
	if done := s.resultsOf("read_file"); len(done) > 0 && !done[0].failed() {
		if line := s.closest(strings.Split(done[0].text, "\n")); line != "" {
			return say("%s (from %s)", strings.TrimSpace(line), name)
		}
	}
	return s.readFiles([]string{name})
}

func (s standIn) closest(texts []string) string {
	best, most := "", 0
	for _, text := range texts {
		shared := 0
		for _, w := range word.FindAllString(strings.ToLower(s.question), -1) {
			if strings.Contains(strings.ToLower(text), w) {
				shared++
			}
		}
		if shared > most {
			best, most = text, shared
		}
	}
	return best
}

func (s standIn) resultsOf(tool string) []result {
	return slices.DeleteFunc(slices.Clone(s.results), func(r result) bool { return r.call.Name != tool })
}

// call makes one call for each set of arguments, if the tool is on offer.
func (s standIn) call(tool string, arguments ...map[string]string) mock.Reply {
	if !slices.ContainsFunc(s.request.Tools, func(t mock.Tool) bool { return t.Name == tool }) {
		return say("I cannot do that. I see only the messages that you send, and you offered no %s tool.", tool)
	}
	var reply mock.Reply
	for _, object := range arguments {
		text, _ := json.Marshal(object) // strings always encode
		reply.ToolCalls = append(reply.ToolCalls, mock.Call{Name: tool, Arguments: string(text)})
	}
	return reply
}

func say(format string, args ...any) mock.Reply {
	return mock.Reply{Content: fmt.Sprintf(format, args...)}
}
