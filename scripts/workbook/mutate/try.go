package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
)

type fate int

const (
	survived fate = iota
	caught
	broken // it does not compile
)

// try runs the tests on each mutant of file. Linking takes far longer than the
// tests, so all the mutants go into one binary, and a variable picks among them.
func try(ctx context.Context, file string, source []byte, mutants []mutant, tests []string) ([]fate, error) {
	scratch, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	binary, fates := filepath.Join(scratch, "mutants"+gocmd.ExeSuffix), make([]fate, len(mutants))
	if err := build(ctx, binary, file, source, mutants, fates); err != nil {
		return nil, err
	}
	test := func(mutant string, patience time.Duration) ([]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		cmd := gocmd.Command(ctx, filepath.Dir(file), binary, "-test.v", "-test.failfast", "-test.run=^("+strings.Join(tests, "|")+")$")
		cmd.Env = append(cmd.Environ(), "WORKBOOK_REFERENCE=1", "WORKBOOK_MUTANT="+mutant)
		if mutant != "" {
			return nil, cmd.Run() // it may print without end
		}
		return cmd.CombinedOutput()
	}
	start := time.Now()
	if output, err := test("", time.Minute); err != nil || bytes.Contains(output, []byte("--- SKIP")) {
		return nil, fmt.Errorf("the reference does not pass its own tests:\n%s", output)
	}
	patience := 3*time.Second + 5*time.Since(start)

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range mutants {
		if fates[i] != broken {
			group.Go(func() error {
				if _, err := test(strconv.Itoa(i), patience); err != nil {
					fates[i] = caught
				}
				return ctx.Err()
			})
		}
	}
	return fates, group.Wait()
}

var mutantError = regexp.MustCompile(`mutant-(\d+)\.go:`)

// build compiles the test binary, leaving out the mutants that the compiler refuses.
func build(ctx context.Context, binary, file string, source []byte, mutants []mutant, fates []fate) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	replace := map[string]string{file: binary + ".go", filepath.Join(filepath.Dir(file), "mutant_switch.go"): binary + "-switch.go"}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	choice := fmt.Appendf(nil, "%s\nimport \"os\"\nvar chosenMutant = os.Getenv(\"WORKBOOK_MUTANT\")\n", packageClause.Find(source))
	if err := errors.Join(err, os.WriteFile(binary+".json", overlay, 0o600), os.WriteFile(binary+"-switch.go", choice, 0o600)); err != nil {
		return err
	}
	for {
		if err := os.WriteFile(binary+".go", combine(source, mutants, fates), 0o600); err != nil {
			return err
		}
		output, err := gocmd.Command(ctx, filepath.Dir(file), "go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-overlay="+binary+".json", "-o", binary).CombinedOutput()
		refused := mutantError.FindAllSubmatch(output, -1)
		if err == nil || len(refused) == 0 {
			if err != nil {
				return fmt.Errorf("%w\n%s", err, output)
			}
			return nil
		}
		for _, match := range refused {
			i, _ := strconv.Atoi(string(match[1]))
			fates[i] = broken
		}
	}
}

var packageClause = regexp.MustCompile(`(?m)^package \w+`)

// combine puts each mutant's body at the top of its function, behind a test of
// the variable. A line directive has the compiler name the mutant in its errors.
func combine(source []byte, mutants []mutant, fates []fate) []byte {
	var all []byte
	done := 0
	for i, m := range mutants {
		if fates[i] == broken {
			continue
		}
		call := fmt.Sprintf("return func() %s %s()", m.results, m.body)
		if m.results == "" {
			call = fmt.Sprintf("func() %s(); return", m.body)
		}
		all = fmt.Appendf(append(all, source[done:m.at]...), "\n//line mutant-%d.go:1\nif chosenMutant == \"%d\" { %s }\n//line reference.go:1\n", i, i, call)
		done = m.at
	}
	return append(all, source[done:]...)
}
