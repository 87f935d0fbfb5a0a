package dialect

import (
	"fmt"
	"regexp"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/errkind"
)

// ErrTruncated means that a stream ended before its reply did.
var ErrTruncated = errkind.New(errkind.Truncated, "the model's reply stopped halfway: ask again")

// Cause is why a server stopped a reply before its end.
type Cause int

// The causes, each of which servers have several words for.
const (
	Limit    Cause = iota + 1 // the token limit, or the end of the context window
	Filtered                  // a content filter
	Failed                    // an error in the server or in the model
	Aborted                   // anything else
)

// The patterns cover the finish reasons that LiteLLM maps, and those of vLLM.
var causes = []struct {
	cause   Cause
	pattern *regexp.Regexp
}{
	{Failed, regexp.MustCompile(`(?i)malformed|unexpected_tool|too_many_tool|missing_thought|insufficient|overload`)},
	{Filtered, regexp.MustCompile(`(?i)filter|safety|recitation|blocklist|prohibited|spii|sensitive|guardrail|toxic|refusal|^language$|escalation`)},
	{Limit, regexp.MustCompile(`(?i)length|max_?\w*tokens|limit|context_window`)},
	{Failed, regexp.MustCompile(`(?i)error|fail`)},
	{Aborted, regexp.MustCompile(`^OTHER$|(?i)abort|cancel|interrupt|time_?out|incomplete|truncat|repetition|pause_turn|compaction|continuation`)},
}

// causeOf returns 0 for a finish reason that ends a whole reply.
func causeOf(reason string) Cause {
	for _, c := range causes {
		if c.pattern.MatchString(reason) {
			return c.cause
		}
	}
	return 0
}

// Stopped is a reply whose finish reason says that it is not whole. It matches
// [ErrTruncated], or llm.ErrEmpty if a filter let nothing through.
type Stopped struct {
	Cause  Cause
	Reason string // the server's word
	Begun  bool   // a part of the reply had arrived
}

// Explain says what happened, and what to do about it.
func (s Stopped) Explain() (problem, advice string) {
	switch s.Cause {
	case Limit:
		return fmt.Sprintf("the token limit cut the reply off (%.60q)", s.Reason), "Nothing of it was kept. Raise the token limit, or ask for less."
	case Filtered:
		return fmt.Sprintf("the provider's content filter stopped the reply (%.60q)", s.Reason), "Change what you ask, or try another model."
	}
	return fmt.Sprintf("the server gave up in the middle of the reply (%.60q)", s.Reason), "Nothing of it was kept. Ask again."
}

func (s Stopped) Error() string {
	problem, advice := s.Explain()
	return problem + ". " + advice
}

// ErrorKind names the failure for programs.
func (s Stopped) ErrorKind() string { return errkind.Of(s.Unwrap()) }

func (s Stopped) Unwrap() error {
	if s.Cause == Filtered && !s.Begun {
		return llm.ErrEmpty
	}
	return ErrTruncated
}
