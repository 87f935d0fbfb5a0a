package figure

// A Stepper is a recorded run, which the reader goes through one frame at a time.
type Stepper struct {
	Title   string  `json:"title"`
	Caption string  `json:"caption"` // what to watch, in Markdown
	Graphs  []Graph `json:"graphs"`
	Frames  []Frame `json:"frames"`
}

// A Graph is a graph's nodes and edges, laid out on a grid.
type Graph struct {
	Title string `json:"title,omitempty"`
	Nodes []Node `json:"nodes"`
	Edges []Edge `json:"edges"`
}

// A Node is one box. Its ID is unique in its stepper.
type Node struct {
	ID     string `json:"id"`
	Label  string `json:"label"`
	Column int    `json:"column"`
	Row    int    `json:"row"`
}

// An Edge is one arrow, between the IDs of two nodes.
type Edge struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Routed bool   `json:"routed,omitempty"`
}

// A Frame is one moment of the run.
type Frame struct {
	Title  string   `json:"title"`
	Note   string   `json:"note"`           // in Markdown
	Lit    []string `json:"lit,omitempty"`  // the nodes that ran
	Next   []string `json:"next,omitempty"` // the nodes that are due
	Panels []Panel  `json:"panels"`
}

// A Panel is one list beside the others: a diff, a state, a request or a log.
type Panel struct {
	Title string `json:"title"`
	Rows  []Row  `json:"rows,omitempty"`
	Foot  string `json:"foot,omitempty"`
	Wide  bool   `json:"wide,omitempty"`
}

// A Row is one message or record.
type Row struct {
	ID    string `json:"id,omitempty"`
	Tag   string `json:"tag,omitempty"`
	Text  string `json:"text"`
	New   bool   `json:"new,omitempty"`   // this frame added or changed it
	Faded bool   `json:"faded,omitempty"` // it is kept, but the run does not read it
}
