package interrupt

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/shared/exercise"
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
	// TODO: with no answers, there is nothing to check or to save.
	return thread.From(func(ctx context.Context, log *checkpoint.Log[S, U]) (graph.Step[S, U], error) {
		// TODO: match the answers to the questions that are waiting in log.
		// TODO: save them, and return the step to carry on from.
		return graph.Step[S, U]{}, exercise.Unsolved("12.2")
	})
}
