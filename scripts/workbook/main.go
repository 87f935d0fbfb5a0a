// Workbook guides a learner through the course: it makes their copy, checks
// their answers and gives hints. docs/tool.md describes each command.
package main

import (
	"os"

	workbook "example.com/agent-workbook"
	"example.com/agent-workbook/scripts/workbook/internal/cli"
)

func main() {
	os.Exit(cli.Main(workbook.Files, workbook.Release))
}
