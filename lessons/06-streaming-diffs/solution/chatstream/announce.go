package chatstream

import (
	"context"
	"encoding/json"

	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

// Announce returns t with one change: before it starts work, it reports progress
// in a text that holds its name. The reader may answer that by stopping the run.
// So if ctx has ended after the report, it returns ctx.Err() and does no work.
func Announce(t tool.Tool) tool.Tool {
	run := t.Run
	t.Run = func(ctx context.Context, args json.RawMessage) (string, error) {
		stream.Report(ctx, "running "+t.Spec.Name)
		if err := ctx.Err(); err != nil {
			return "", err
		}
		return run(ctx, args)
	}
	return t
}
