package exercisetest

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Equal stops the test unless want and got are deeply equal. The sentence says
// what went wrong, in the learner's terms.
func Equal[V any](x *T, want, got V, sentence string) {
	if !reflect.DeepEqual(want, got) {
		wantText, gotText := readablePair(fmt.Sprintf("%#v", want), fmt.Sprintf("%#v", got))
		x.report(gotText, failure{sentence: wrapSentence(sentence), detail: sideBySide(wantText, gotText, true)})
		x.FailNow()
	}
}

// True stops the test unless ok.
func (x *T) True(ok bool, sentence string) {
	if !ok {
		x.Fatal(sentence)
	}
}

// Contains stops the test unless text holds part.
func (x *T) Contains(text, part, sentence string) {
	if !strings.Contains(text, part) {
		x.Mismatch("something that holds "+quote(part), text, sentence)
	}
}

// NoError stops the test if there is an error.
func (x *T) NoError(err error, sentence string) {
	if err != nil {
		x.Mismatch("no error", describeError(err), sentence)
	}
}

// ErrorIs stops the test unless err wraps target.
func (x *T) ErrorIs(err, target error, sentence string) {
	if !errors.Is(err, target) {
		x.Mismatch("an error that wraps "+quote(target.Error()), describeError(err), sentence)
	}
}

const nilInsideError = `an error that holds a nil pointer

An error is nil only if it holds nothing at all. If you return a
pointer variable as an error, the error holds that pointer, even a
nil one, and so err != nil. For "no error", write: return nil`

func describeError(err error) string {
	switch value := reflect.ValueOf(err); {
	case err == nil:
		return "no error"
	case value.Kind() == reflect.Pointer && value.IsNil():
		return nilInsideError
	}
	return "the error: " + err.Error()
}
