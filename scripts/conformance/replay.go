package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// The lessons that bring what a replay uses, whichever lesson a case is from.
const (
	lessonOfStreams  = 6
	lessonOfParallel = 11
	lessonOfLayers   = 16
)

// ErrNotReached means that a case was to be played through layers, and that an
// exercise which those need is not solved yet.
var ErrNotReached = errors.New("this case waits for lesson 16")

// seen is what the runtime did in one action, by the keys of "expect".
type seen map[string]any

// A player plays the actions of one case, in order.
type player func(ctx context.Context, a action) (seen, error)

// Replay plays c with the code of the lessons up to lesson, keeping its threads
// in s, which must have none yet. Its error gives each difference in the first
// action that has any.
func Replay(ctx context.Context, c Case, lesson int, s store.Store) error {
	var play player
	switch c.Kind {
	case "messages":
		play = c.playMessages
	case "agent":
		play = agentPlayer{spec: c.Agent, store: s, streams: lesson >= lessonOfStreams, layered: c.layered}.play
	case "graph", "thread":
		play = newGraphPlayer(c, s, lesson >= lessonOfStreams).play
	default:
		return fmt.Errorf("unknown kind of case %q", c.Kind)
	}
	for i, data := range c.Actions {
		a, err := decodeStrictly[action](data)
		if err == nil {
			a.Thread = cmp.Or(a.Thread, "1")
			err = check(ctx, play, a, lesson)
		}
		if err != nil {
			return fmt.Errorf("action %d (%s):\n%w", i+1, a.Do, err)
		}
	}
	return nil
}

func check(ctx context.Context, play player, a action, lesson int) error {
	if a.Expect == nil {
		return errors.New(`it has no "expect"`)
	}
	got, err := play(ctx, a)
	if err != nil {
		return err
	}
	var differences []error
	for _, key := range slices.Sorted(maps.Keys(a.Expect)) {
		if lesson < lessonOfStreams && (key == "updates" || key == "nested" || key == "values") {
			continue
		}
		value, known := got[key]
		if !known {
			differences = append(differences, fmt.Errorf("%s: this action has no such key to check", key))
		} else if err := compare(key, a.Expect[key], value); err != nil {
			differences = append(differences, err)
		}
	}
	return errors.Join(differences...)
}

// failure is an error under the key "error": its kind, and its text to show.
type failure struct{ kind, text string }

func (f failure) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "%q", f.kind), nil }
