package main_test

import (
	_ "embed"

	"example.com/agent-workbook/internal/agenttest"
	"example.com/agent-workbook/shared/exercisetest"
)

//go:embed main.go
var source string

var (
	user      = agenttest.User
	assistant = agenttest.Assistant
	result    = agenttest.Result
	calls     = agenttest.Calls
)

func newDesk(x *exercisetest.T) *agenttest.Desk {
	agenttest.SkipUntilBegun(x, "5.6", source)
	return agenttest.NewDesk(x)
}
