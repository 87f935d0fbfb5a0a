package interrupt

import (
	"context"
	"maps"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

// Resume returns the run that saves answers and then carries on, as
// thread.Resume does. Each answer goes to the question with its id. A question
// that gets none is asked again. With no answers at all, it is thread.Resume.
//
// If any id is not that of a waiting question, the run fails with Unknown's
// error. If any answer fails Check, the run fails with that error. Either way no
// answer is saved, and nothing runs. Nor does anything run if the questions
// cannot be read or an answer cannot be saved.
func Resume[S, U any](thread checkpoint.Thread[S, U], answers Answers) graph.Run[S, U] {
	if len(answers) == 0 {
		return thread.Resume()
	}
	return thread.From(func(ctx context.Context, log *checkpoint.Log[S, U]) (graph.Step[S, U], error) {
		waiting, err := Waiting(log)
		if err != nil {
			return graph.Step[S, U]{}, err
		}
		questions := make(map[string]Question, len(waiting))
		for _, question := range waiting {
			questions[question.ID] = question
		}
		ids := slices.Sorted(maps.Keys(answers))
		for _, id := range ids {
			question, ok := questions[id]
			if !ok {
				return graph.Step[S, U]{}, Unknown(id, waiting)
			}
			if err := question.Check(answers[id]); err != nil {
				return graph.Step[S, U]{}, err
			}
		}
		for _, id := range ids {
			if err := questions[id].Save(ctx, answers[id]); err != nil {
				return graph.Step[S, U]{}, err
			}
		}
		return log.Head(), nil
	})
}
