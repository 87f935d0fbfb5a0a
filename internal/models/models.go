// Package models makes lesson 09's model for a lesson's program. In a program of
// your own, fill in a provider.Config yourself.
//
// Role: example.
package models

import (
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/program"
)

// New returns the model that s's flags and environment name.
func New(s *program.Session) llm.Model { return provider.New(Config(s.Endpoint.Config(), s.Stream)) }

// Config returns the settings for the model that at names.
func Config(at wire.Config, stream bool) provider.Config {
	return provider.Config{BaseURL: at.BaseURL, APIKey: at.APIKey, Model: at.Model, HTTP: at.HTTP, NoStream: !stream}
}
