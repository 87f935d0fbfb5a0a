// Package conformance replays recordings of the real LangGraph on the runtime.
//
// It only translates: a case's actions become calls of the runtime, and what the
// runtime did becomes JSON, which is compared with every key that the case
// expects. docs/langgraph.md describes the cases.
//
//	go test ./scripts/conformance                            every case
//	go test ./scripts/conformance -run TestCases/graph-loop  one case
//	LANGGRAPH_LESSON=5 go test ./scripts/conformance         those up to lesson 05
//	LANGGRAPH_CASES=DIR go test ./scripts/conformance        another folder of cases
package conformance

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"example.com/agent-workbook/shared/mock"
)

//go:embed cases
var recorded embed.FS

// Case is one recording.
type Case struct {
	Name    string            `json:"name"`
	About   string            `json:"about"`
	Kind    string            `json:"kind"`
	Lesson  int               `json:"lesson"` // the first whose code can pass it
	Actions []json.RawMessage `json:"actions"`

	Conversation []caseMessage     `json:"conversation"`
	Agent        agentSpec         `json:"agent"`
	State        map[string]string `json:"state"` // each field's reducer
	Graph        json.RawMessage   `json:"graph"`

	layered bool
}

// action holds the inputs of every sort of action.
type action struct {
	Do     string                     `json:"do"`
	Expect map[string]json.RawMessage `json:"expect"`
	Thread string                     `json:"thread"`
	Limit  int                        `json:"limit"`

	Left       []caseMessage `json:"left"`
	Right      []caseMessage `json:"right"`
	Message    caseMessage   `json:"message"`
	Messages   []caseMessage `json:"messages"`
	Reply      mock.Reply    `json:"reply"`
	Max        int           `json:"max"`
	KeepSystem bool          `json:"keep_system"`
	StartOn    roles         `json:"start_on"`

	User        string       `json:"user"`
	UserID      string       `json:"user_id"`
	Replies     []mock.Reply `json:"replies"`
	ShowSchemas bool         `json:"show_schemas"`

	Input   fields                     `json:"input"`
	Update  fields                     `json:"update"`
	As      string                     `json:"as"`
	At      *int                       `json:"at"`
	Answers map[string]json.RawMessage `json:"answers"`

	// What the libraries did, where that is not what is expected.
	Recorded   json.RawMessage `json:"recorded"`
	RecordedJS json.RawMessage `json:"recorded_js"`
	Unsettled  json.RawMessage `json:"unsettled"`
}

// FromEnv returns the cases that LANGGRAPH_CASES and LANGGRAPH_LESSON choose,
// and the last lesson whose code may be used. From lesson 16 on, each agent case
// comes twice: the second is named "layers-…", and is played through layer.Build.
func FromEnv() (cases []Case, lesson int, err error) {
	lesson = math.MaxInt
	if text := os.Getenv("LANGGRAPH_LESSON"); text != "" {
		if lesson, err = strconv.Atoi(text); err != nil || lesson < 1 {
			return nil, 0, fmt.Errorf("LANGGRAPH_LESSON is %q: set it to a lesson's number", text)
		}
	}
	folder, err := fs.Sub(recorded, "cases")
	if dir := os.Getenv("LANGGRAPH_CASES"); dir != "" {
		folder = os.DirFS(locate(dir))
	}
	if err != nil {
		return nil, 0, err
	}
	all, err := Load(folder)
	if err != nil {
		return nil, 0, fmt.Errorf("reading the cases (LANGGRAPH_CASES=%q): %w", os.Getenv("LANGGRAPH_CASES"), err)
	}
	for _, c := range all {
		if c.Lesson <= lesson {
			cases = append(cases, c)
		}
		if c.Kind == "agent" && lesson >= max(c.Lesson, lessonOfLayers) {
			c.Name, c.Lesson, c.layered = "layers-"+c.Name, lessonOfLayers, true
			cases = append(cases, c)
		}
	}
	return cases, lesson, nil
}

// locate looks for a relative dir from the module's root too, since "go test"
// runs in the package's folder and not where it was typed.
func locate(dir string) string {
	if _, err := os.Stat(dir); err == nil || filepath.IsAbs(dir) {
		return dir
	}
	for _, up := range []string{"../..", "../../.."} {
		if _, err := os.Stat(filepath.Join(up, "go.mod")); err == nil {
			return filepath.Join(up, dir)
		}
	}
	return dir
}

// Load reads the cases in a folder's .json and .jsonl files.
func Load(folder fs.FS) ([]Case, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	var cases []Case
	for _, entry := range entries {
		if ext := path.Ext(entry.Name()); ext != ".json" && ext != ".jsonl" {
			continue
		}
		data, err := fs.ReadFile(folder, entry.Name())
		if err != nil {
			return nil, err
		}
		decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
		for n := 1; ; n++ {
			var c Case
			if err := decoder.Decode(&c); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("%s, case %d: %w", entry.Name(), n, err)
			}
			if c.Name == "" || len(c.Actions) == 0 {
				return nil, fmt.Errorf("%s, case %d: a case needs a name and actions", entry.Name(), n)
			}
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		return nil, errors.New("no .json or .jsonl file there holds a case")
	}
	return cases, nil
}

// decodeStrictly refuses unknown keys, so that no part of a case goes unplayed.
func decodeStrictly[T any](data []byte) (T, error) {
	var value T
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&value)
	return value, err
}
