package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/shared/term"
)

func (a *app) skipCommand() *cobra.Command {
	return a.replacingCommand("skip", "reference", func(e *course.Exercise) string { return e.Reference })
}

func (a *app) resetCommand() *cobra.Command {
	return a.replacingCommand("reset", "starter", func(e *course.Exercise) string { return e.Starter })
}

// replacingCommand puts one of the repository's files in place of each exercise's.
func (a *app) replacingCommand(name, what string, source func(*course.Exercise) string) *cobra.Command {
	return &cobra.Command{
		Use:   name + " ID",
		Short: "Put the " + what + " in place of your file, after a backup",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return wrongCallf("%s replaces files, so it needs one ID: an exercise (3.2), a lesson (3) or a range of lessons (1-4)", name)
			}
			return nil
		},
		ValidArgsFunction: a.completeIDs,
		RunE: func(_ *cobra.Command, args []string) error {
			w, err := a.openToWork()
			if err != nil {
				return err
			}
			exercises, err := a.exercises(w, args)
			if err != nil {
				return err
			}
			// Steps share a file, which starts with the first of them and ends with the last.
			all := slices.Clone(exercises)
			exercises = slices.DeleteFunc(exercises, func(e *course.Exercise) bool {
				return name == "reset" && slices.Contains(all, e.StepBefore) || name == "skip" && slices.Contains(all, e.StepAfter)
			})
			tree := course.Tree{}
			for _, e := range exercises {
				if tree[e.File], err = a.course.Render(source(e)); err != nil {
					return err
				}
			}
			backup, err := w.Replace(name, tree)
			if backup != "" {
				a.say("What you had is backed up in %s", term.Line(short(w.Path(backup))))
			}
			if err != nil {
				return err
			}
			for _, e := range exercises {
				a.say("%s  %s holds the %s", e.ID, e.File, what)
			}
			return nil
		},
	}
}
