package main_test

import (
	"testing"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/threads"
	"example.com/agent-workbook/lessons/08-chat-service/solution/threads/threadstest"
)

func TestIndexIsALister(t *testing.T) {
	index := &threads.Index{Store: new(store.Memory)}
	threadstest.Run(t, index, index)
}
