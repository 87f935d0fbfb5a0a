// Bench measures the reference runtime beside cloudwego/eino.
//
// It is a module of its own, so that a learner never downloads the peer.
// docs/performance.md has its figures and its method.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"time"
)

func main() {
	asJSON := flag.Bool("json", false, "print one JSON object per line, and draw no chart")
	chart := flag.String("chart", "../../docs/images/bench.svg", "where to draw the chart; empty for nowhere")
	rounds := flag.Int("rounds", 21, "how many samples to take of each side")
	flag.Parse()
	if *rounds < 1 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "bench takes no arguments, and -rounds must be at least 1")
		os.Exit(2)
	}
	if err := run(os.Stdout, plan{rounds: *rounds, sample: 50 * time.Millisecond}, *asJSON, *chart); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, p plan, asJSON bool, chart string) error {
	var all []outcome
	for _, measure := range []func(plan) (outcome, error){step, fanOut, turn, threadSize, threadLoad, threadAppend} {
		o, err := measure(p)
		if err != nil {
			return fmt.Errorf("%s: %w", o.rows[0].Case, err)
		}
		all = append(all, o)
	}
	if asJSON {
		for _, o := range all {
			for _, r := range o.rows {
				if err := json.NewEncoder(out).Encode(r); err != nil {
					return err
				}
			}
		}
		return nil
	}
	if err := printTable(out, all); err != nil || chart == "" {
		return err
	}
	return os.WriteFile(chart, drawChart(all), 0o644)
}
