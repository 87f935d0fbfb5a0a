package bulletin_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/bulletin"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/exercisetest"
)

// station is a Radio that keeps a diary.
type station struct {
	diary            []string
	booked           []string // the city of each slot
	read             []string
	bookErr, readErr error
}

func (s *station) Book(_ context.Context, city string) (int, error) {
	s.booked = append(s.booked, city)
	s.diary = append(s.diary, fmt.Sprintf("       books slot %d", len(s.booked)))
	return len(s.booked), s.bookErr
}

func (s *station) Read(_ context.Context, slot int, text string) error {
	s.read = append(s.read, fmt.Sprintf("%s in slot %d", text, slot))
	s.diary = append(s.diary, "       reads "+s.read[len(s.read)-1])
	return s.readErr
}

// air runs the node and gives it the answers, one to a run. Each run has a new
// graph, as a new process would.
func air(x *exercisetest.T, radio *station, city string, answers ...string) (state bulletin.State, err error) {
	threads := new(store.Memory)
	process := func(what string) checkpoint.Thread[bulletin.State, bulletin.State] {
		radio.diary = append(radio.diary, what)
		g, err := bulletin.New(radio)
		require.NoError(x, err)
		return checkpoint.Thread[bulletin.State, bulletin.State]{Graph: g, Store: threads, ID: "main"}
	}
	defer func() { x.Given("%s", strings.Join(radio.diary, "\n")) }()
	state, err = process("run 1  starts, for " + city).Start(bulletin.State{City: city}).Final(x.Context())
	for i, answer := range answers {
		x.Given("%s", strings.Join(radio.diary, "\n"))
		require.ErrorIs(x, err, interrupt.ErrPaused, "The node did not pause for question %d.", i+1)
		thread := process(fmt.Sprintf("run %d  is told %s", i+2, answer))
		waiting, loadErr := interrupt.Pending(x.Context(), thread)
		require.NoError(x, loadErr)
		require.Len(x, waiting, 1, "One question should be waiting.")
		if i == 0 {
			require.Contains(x, string(waiting[0].Value), city, "The first question must name the city.")
		}
		state, err = interrupt.Resume(thread, interrupt.Answers{waiting[0].ID: json.RawMessage(answer)}).Final(x.Context())
	}
	x.Solved(err)
	return state, err
}

func TestExercise3_BooksOneSlot(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Every slot is paid for. A node does not carry on from where it paused: each run begins at its first line.")
	radio, city, text := new(station), x.City(), x.Word()
	state, err := air(x, radio, city, "true", strconv.Quote(text))
	require.NoError(x, err, "Both questions have answers, and the run still stopped.")
	require.Equal(x, []string{city}, radio.booked, "One bulletin must book one slot.")
	require.Equal(x, []string{text + " in slot 1"}, radio.read, "The text must be read once, in the slot that was booked.")
	require.Equal(x, bulletin.State{City: city, Aired: true}, state, "The run ended in another state.")
}

func TestExercise3_BooksNothingAfterANo(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The question is there so that a person can stop the spending.")
	radio, city := new(station), x.City()
	state, err := air(x, radio, city, "false")
	require.NoError(x, err, "After a no, the run must end.")
	require.Empty(x, append(radio.booked, radio.read...), "The answer was no, and the node used the radio.")
	require.Equal(x, bulletin.State{City: city}, state, "The run ended in another state.")
}

func TestExercise3_FailsIfTheRadioDoes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The state must not say that a bulletin was aired when nobody heard it.")
	offAir := errors.New("off the air")
	_, err := air(x, &station{readErr: offAir}, x.City(), "true", `"hail"`)
	require.ErrorIs(x, err, offAir, "Read failed, and the node did not.")

	radio := &station{bookErr: offAir}
	if _, err = air(x, radio, x.City(), "true"); interrupt.Paused(err) {
		_, err = air(x, radio, x.City(), "true", `"hail"`)
	}
	require.ErrorIs(x, err, offAir, "Book failed, and the node did not.")
	require.Empty(x, radio.read, "The text was read without a slot.")
}
