package checkpoint

import (
	"encoding/json"
	"sync"
	"time"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// kindWrite is the note that holds a finished task's update.
const kindWrite = "write"

// savePatience bounds a save, which does not end with the run's context.
const savePatience = 30 * time.Second

// journal is the writing end of a log. It has no type parameters, so a task
// can reach it without knowing its graph's types. Tasks share it.
type journal struct {
	store  store.Store
	thread string
	within *Place

	mu    sync.Mutex // guards the fields below; the maps start as nil
	last  int64      // the Seq of the newest record
	head  int64      // the checkpoint that the next record follows
	notes map[noteKey][]json.RawMessage
	saved map[int]bool // the tasks whose writes this run has noted

	visits map[*graph.Task]map[noteKey]int // by Place.try
}

type noteKey struct {
	task int
	kind string
}

// note is the Data of a note's record.
type note struct {
	Task int             `json:"task"`
	Data json.RawMessage `json:"data"`
}
