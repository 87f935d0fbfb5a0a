package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/agent-workbook/shared/mock"
)

func (a *app) mockCommand() *cobra.Command {
	var addr, script string
	options := mock.Options{Forget: true}
	cmd := &cobra.Command{
		Use:   "mock",
		Short: "Serve the mock model, for any OpenAI client",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if script != "" {
				data, err := os.ReadFile(script)
				if err != nil {
					return wrongCallf("cannot read the script: %w", err)
				}
				if options.Script, err = mock.ParseScript(data); err != nil {
					return wrongCallf("%s: %w", script, err)
				}
			}
			if err := options.Validate(); err != nil {
				return wrongCall{err}
			}
			return mock.Serve(cmd.Context(), addr, options, func(baseURL string) { a.say("listening on %s", baseURL) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&addr, "addr", "127.0.0.1:0", "listen on `HOST:PORT`; port 0 takes a free one")
	flags.StringVar(&options.Dialect, "dialect", "openai", "speak as the provider `NAME`: "+strings.Join(mock.Dialects(), ", "))
	flags.StringVar(&script, "script", "", "answer with the JSON array of replies in `FILE`, not as the forecaster")
	flags.DurationVar(&options.Delay, "delay", 0, "wait this long before each reply")
	flags.DurationVar(&options.TokenDelay, "token-delay", 0, "wait this long between the chunks of a stream")
	flags.IntVar(&options.ContextWindow, "context-window", 0, "refuse a prompt of more than `N` tokens")
	// This fails only if the flag is missing.
	_ = cmd.RegisterFlagCompletionFunc("dialect", cobra.FixedCompletions(mock.Dialects(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
