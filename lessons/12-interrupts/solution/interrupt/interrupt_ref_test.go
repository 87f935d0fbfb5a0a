package interrupt_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
)

func TestPausedMeansNothingButPauses(t *testing.T) {
	pause := &graph.NodeError{Node: "a", Err: graph.Halt(interrupt.ErrPaused)}
	for _, err := range []error{pause, errors.Join(pause, pause), fmt.Errorf("child: %w", parallel.Combine(pause))} {
		assert.True(t, interrupt.Paused(err), err)
	}
	for _, err := range []error{nil, errDiskFull, errors.Join(pause, errDiskFull), parallel.Combine(pause, errors.Join(errDiskFull, pause))} {
		assert.False(t, interrupt.Paused(err), err)
	}
}

func TestAFailureBesideManyPausesIsReported(t *testing.T) {
	var nodes []node
	for range 9 {
		nodes = append(nodes, asking("where"))
	}
	broken := true
	saved := siblings(t, append(nodes, func(context.Context, log) (log, error) {
		if broken {
			return nil, errDiskFull
		}
		return log{"fixed"}, nil
	})...)
	_, err := saved.Start(nil).Final(t.Context())
	require.ErrorContains(t, err, "node j: disk full")
	assert.False(t, interrupt.Paused(err))

	waiting, err := interrupt.Pending(t.Context(), saved)
	require.NoError(t, err)
	require.Len(t, waiting, 9)
	assert.ErrorContains(t, interrupt.Unknown("x", waiting), `"1.4/where", and 4 more`)
	answers := interrupt.Answers{}
	for _, question := range waiting {
		answers[question.ID] = text("Oslo")
	}
	broken = false
	got, err := interrupt.Resume(saved, answers).Final(t.Context())
	require.NoError(t, err)
	assert.Len(t, got, 10)
}

func TestNewInputDropsTheQuestion(t *testing.T) {
	saved := siblings(t, asking("where"))
	old := pauses(t, saved, saved.Start(nil), 1)[0]
	pauses(t, saved, saved.Start(log{"again"}), 1)
	_, err := interrupt.Resume(saved, interrupt.Answers{old.ID: text("Oslo")}).Final(t.Context())
	assert.ErrorIs(t, err, interrupt.ErrUnknownQuestion)
}

func TestAnAnswerMustFitItsType(t *testing.T) {
	type place struct {
		City string `json:"city"`
	}
	for _, c := range []struct {
		node node
		good string
		bad  []string
	}{
		{echo[bool](), "false", []string{"null", `"true"`, "0", ""}},
		{echo[int64](), "9007199254740993", []string{"null", "1.5", `"1"`, "1 2", "1.0", "1e3", "1e30", "9223372036854775808"}},
		{echo[int64](), "-9223372036854775808", []string{"-9223372036854775809"}},
		{echo[uint64](), "18446744073709551615", []string{"18446744073709551616", "-0"}},
		{echo[float32](), "1.5", []string{"1e39", "-1e39"}},
		{echo[float64](), "1e+30", []string{"1e999"}},
		{echo[time.Time](), `"2030-01-31T18:00:00Z"`, []string{`"tomorrow"`, `"2030-01-31"`}},
		{echo[struct{ Days []*int }](), `{"Days":[1,null]}`, []string{`{"Days":[1,2.0]}`}},
		{echo[any](), "1.5", []string{"yes"}},
		{echo[uint8](), "255", []string{"256", "-1"}},
		{echo[place](), `{"city":"Oslo"}`, []string{"null", "{}", `{"city":null}`, `{"city":"Oslo","City":"Lima"}`}},
		{echo[[]string](), `["a"]`, []string{"null", "[1]", `"a"`}},
		{echo[map[string]int](), `{"a":1}`, []string{"null", "[]", `{"a":1.0}`}},
		{echo[*int](), "null", []string{`"1"`}},
		{echo[json.RawMessage](), "null", []string{"{"}},
	} {
		saved := siblings(t, c.node)
		id := pauses(t, saved, saved.Start(nil), 1)[0].ID
		before := records(t, saved)
		for _, bad := range c.bad {
			_, err := interrupt.Resume(saved, interrupt.Answers{id: []byte(bad)}).Final(t.Context())
			require.ErrorIs(t, err, interrupt.ErrBadAnswer, "%s in place of %s", bad, c.good)
			require.Equal(t, before, records(t, saved))
		}
		got, err := interrupt.Resume(saved, interrupt.Answers{id: []byte(c.good)}).Final(t.Context())
		require.NoError(t, err)
		assert.Equal(t, log{c.good}, got)
	}
}

// form is a question whose answer has no Go type.
type form struct {
	Message string `json:"message"`
	schema  string
}

func (f form) AnswerSchema() json.RawMessage { return json.RawMessage(f.schema) }

func filling(schema string) node {
	return func(ctx context.Context, _ log) (log, error) {
		answer, err := interrupt.Ask[json.RawMessage](ctx, "form", form{"Which?", schema})
		return log{string(answer)}, err
	}
}

func TestAQuestionsSchemaCanComeFromJSON(t *testing.T) {
	const schema = `{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"size":{"enum":["S","L"]}},"required":["size"]}`
	saved := siblings(t, filling(schema))
	question := pauses(t, saved, saved.Start(nil), 1)[0]
	stored, err := json.Marshal(question.Schema)
	require.NoError(t, err)
	assert.JSONEq(t, schema, string(stored))
	assert.JSONEq(t, `{"message":"Which?"}`, string(question.Value))

	for _, bad := range []string{`{}`, `{"size":"M"}`, `null`} {
		_, err = interrupt.Resume(saved, interrupt.Answers{question.ID: []byte(bad)}).Final(t.Context())
		require.ErrorIs(t, err, interrupt.ErrBadAnswer, bad)
	}
	got, err := interrupt.Resume(saved, interrupt.Answers{question.ID: []byte(`{"size":"L"}`)}).Final(t.Context())
	require.NoError(t, err)
	assert.Equal(t, log{`{"size":"L"}`}, got)
}

func TestNobodyIsAskedAQuestionWhoseSchemaIsBroken(t *testing.T) {
	for _, schema := range []string{``, `null`, `{`, `7`, `{"pattern":"("}`, `{"$ref":"#/nowhere"}`} {
		saved := siblings(t, filling(schema))
		_, err := saved.Start(nil).Final(t.Context())
		require.ErrorContains(t, err, "JSON Schema", schema)
		assert.Equal(t, 1, records(t, saved))
	}
}

// BenchmarkEveryTaskAsks pauses a whole fan-out, and answers it in one go.
func BenchmarkEveryTaskAsks(b *testing.B) {
	for _, width := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(width), func(b *testing.B) {
			drawn := graph.New(func(_, update log) (log, error) { return update, nil })
			drawn.Execute = parallel.Execute[log, log](8)
			drawn.AddNode("a", asking("where"))
			drawn.Connect(graph.Start, parallel.FanOut[log, log]("a", func(log) []int { return make([]int, width) }))
			b.ReportAllocs()
			for b.Loop() {
				saved, answers := threadOf(b, drawn), interrupt.Answers{}
				for _, question := range pauses(b, saved, saved.Start(nil), width) {
					answers[question.ID] = text("Oslo")
				}
				_, err := interrupt.Resume(saved, answers).Final(b.Context())
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*width), "ns/task")
		})
	}
}
