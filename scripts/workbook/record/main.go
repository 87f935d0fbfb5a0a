// Record makes the data of the book's steppers, by running the lessons' own
// packages on the mock. Run it at the root of the repository:
//
//	go run ./scripts/workbook/record
//
// With -stale it writes nothing, and prints the files that a run would change.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"

	"example.com/agent-workbook/scripts/workbook/internal/figure"
	"example.com/agent-workbook/scripts/workbook/internal/files"
)

var steppers = map[string]func(*recorder){
	"03-graph-loop":        graphLoop,
	"04-tool-messages":     toolMessages,
	"05-checkpointing":     checkpointing,
	"06-streaming-diffs":   streamingDiffs,
	"07-structured-output": structuredOutput,
	"11-parallel-branches": parallelBranches,
	"12-interrupts":        interrupts,
	"13-time-travel":       timeTravel,
	"14-subgraphs":         subgraphs,
}

func main() {
	onlyList := flag.Bool("stale", false, "write nothing, and print the files that a run would change")
	flag.Parse()
	if err := run(*onlyList); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(onlyList bool) error {
	if _, err := os.Stat(figure.RecordProgram); err != nil {
		return fmt.Errorf("run this at the root of the repository: %w", err)
	}
	for _, lesson := range slices.Sorted(maps.Keys(steppers)) {
		stepper, err := record(steppers[lesson])
		if err != nil {
			return fmt.Errorf("the stepper of %s: %w", lesson, err)
		}
		data, err := json.MarshalIndent(stepper, "", " ")
		if err != nil {
			return err
		}
		data = append(data, '\n')
		name := figure.StepperPath(lesson)
		if old, _ := os.ReadFile(name); bytes.Equal(files.Normalize(old), data) {
			continue
		}
		fmt.Println(name)
		if !onlyList {
			if err := files.Write(name, data, 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
