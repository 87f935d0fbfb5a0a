package provider

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/errkind"
)

// Kind sorts failures by what can be done about them.
type Kind string

// The kinds of failure.
const (
	ContextLength Kind = errkind.ContextLength // the request is too long for the model
	Quota         Kind = errkind.Quota         // the account is out of credit
	Auth          Kind = errkind.Auth          // the key was refused
	RateLimit     Kind = errkind.RateLimit     // too many requests for now
	Server        Kind = errkind.Server        // the server failed, or was not reached
	BadRequest    Kind = errkind.BadRequest    // the server will never take this request
	Truncated     Kind = errkind.Truncated     // the reply stopped before its end
	Empty         Kind = errkind.Empty         // the reply ended, and held nothing
)

var advice = map[Kind]string{
	ContextLength: "Send less of the history.",
	Quota:         "Add credit to the account; waiting will not help.",
	Auth:          "Check that the API key is this provider's, and may use this model.",
	RateLimit:     "Wait, or send fewer requests.",
	Server:        "Check the base URL, or try again later.",
	BadRequest:    "Check the model's name and the base URL, and fix what the server names.",
	Truncated:     "Nothing of it was kept. Ask again.",
	Empty:         "Ask again, or try another model.",
}

// ErrBudget means that a model made by [Budget] has spent its tokens.
var ErrBudget = errkind.New(errkind.Budget, "the token budget is spent: raise it to carry on")

// Error is a failed call of a model.
type Error struct {
	Kind       Kind
	Message    string        // what went wrong, in the server's words if it gave any
	Status     int           // of the response; 0 if there was none
	RetryAfter time.Duration // how long the server asked us to wait; 0 if it did not
	Begun      bool          // text, reasoning or a piece of a call had arrived
	Final      bool          // asking again will not help, whatever the kind

	invited bool   // the server said to ask again, whatever the status
	advice  string // in place of the kind's
}

// Transient reports whether the same request might succeed a little later.
func (e *Error) Transient() bool {
	if e.Final || e.Kind == ContextLength || e.Kind == Quota {
		return false
	}
	return e.invited || e.Kind == RateLimit || e.Kind == Server || e.Kind == Truncated
}

// Error says what happened and what to do.
func (e *Error) Error() string {
	label := string(e.Kind)
	if e.Status >= 300 {
		label += fmt.Sprintf(", status %d", e.Status)
	}
	said := strings.TrimRight(strings.Join(strings.Fields(fmt.Sprintf("%.600s", e.Message)), " "), ".")
	text := fmt.Sprintf("the model failed (%s): %s.", label, said)
	if wait := e.RetryAfter.Round(time.Millisecond); wait > 0 && e.Kind != Quota {
		text += fmt.Sprintf(" The server asks for a wait of %s.", wait)
	}
	if todo := cmp.Or(e.advice, advice[e.Kind]); !strings.Contains(text, todo) {
		text += " " + todo
	}
	return text
}

// ErrorKind names the failure for programs.
func (e *Error) ErrorKind() string { return string(e.Kind) }

// Is makes an empty reply match llm.ErrEmpty, as it does from any other model.
func (e *Error) Is(target error) bool { return e.Kind == Empty && target == llm.ErrEmpty }

// hide takes out a key that a server has echoed. A short stand-in such as "x" is
// hidden only where it is a word, or it would spoil the message.
func (e *Error) hide(key string) {
	switch {
	case len(key) >= 8:
		e.Message = strings.ReplaceAll(e.Message, key, "[key]")
	case key != "":
		word := regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(strings.ToValidUTF8(key, "")) + `($|[^\w-])`)
		e.Message = word.ReplaceAllString(e.Message, "${1}[key]${2}")
	}
}
