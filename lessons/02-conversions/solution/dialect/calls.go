package dialect

import (
	"encoding/json"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// Fragment is a piece of a tool call. A field that the server left out, or sent
// as null, is empty. No two calls share an ID: if the server gave them one, the
// later call's fragments have none.
type Fragment struct {
	Call      int  // which of the reply's calls it belongs to, counted from 0
	Index     *int // the server's own label
	ID, Name  string
	Arguments string
	Opaque    json.RawMessage // what the server wants back with this call
}

// sorter numbers each fragment as it arrives, so that it can be shown at once.
type sorter struct {
	count   int
	byID    map[string]int
	byIndex map[int]int
	shared  map[int]string // for a call whose id was taken, that id
}

func (s *sorter) sort(f Fragment) Fragment {
	if s.byID == nil {
		s.byID, s.byIndex, s.shared = map[string]int{}, map[int]int{}, map[int]string{}
	}
	withID, idTaken := s.byID[f.ID]
	withIndex, indexSeen := 0, false
	if f.Index != nil {
		withIndex, indexSeen = s.byIndex[*f.Index]
	}
	switch {
	case idTaken && f.Index != nil && !indexSeen && f.Name != "":
		s.shared[s.count] = f.ID
		f.ID, f.Call = "", s.count
	case indexSeen && (f.ID == "" || f.ID == s.shared[withIndex]):
		f.ID, f.Call = "", withIndex
	case idTaken:
		f.Call = withID
	case f.Index == nil && f.ID == "" && f.Name == "":
		f.Call = max(s.count-1, 0)
	default:
		f.Call = s.count
	}
	s.count = max(s.count, f.Call+1)
	if f.ID != "" {
		s.byID[f.ID] = f.Call
	}
	if f.Index != nil {
		s.byIndex[*f.Index] = f.Call
	}
	return f
}

// Repair drops each call of which only an index came, and unwraps arguments that
// were encoded twice: a JSON string that holds the JSON object.
func Repair(calls []message.ToolCall) []message.ToolCall {
	var kept []message.ToolCall
	for _, call := range calls {
		var inner string
		if json.Unmarshal([]byte(call.InvalidArgs), &inner) == nil && json.Valid([]byte(inner)) {
			if unwrapped := message.NewToolCall("", "", inner); unwrapped.InvalidArgs == "" {
				call.Args, call.InvalidArgs = unwrapped.Args, ""
			}
		}
		if call.ID+call.Name+call.InvalidArgs != "" || string(call.Args) != "{}" {
			kept = append(kept, call)
		}
	}
	return kept
}
