// Package conversation keeps a chat in a thread.
//
// Role: runtime.
package conversation

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// Thread is a saved conversation.
type Thread = checkpoint.Thread[chat.State, chat.Update]

// In returns the conversation with this id in s, run by g. If its last turn was
// cut short, new input answers that turn's open calls first.
func In(g *chat.Graph, s store.Store, id string) Thread {
	return Thread{Graph: g, Store: s, ID: id, TieUp: AnswerOpenCalls}
}
