package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/agent-workbook/scripts/workbook/internal/book"
	"example.com/agent-workbook/scripts/workbook/internal/check"
	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/reader"
	"example.com/agent-workbook/scripts/workbook/internal/watch"
	"example.com/agent-workbook/scripts/workbook/internal/workspace"
	"example.com/agent-workbook/shared/term"
)

func (a *app) readCommand() *cobra.Command {
	var addr string
	var noOpen bool
	cmd := &cobra.Command{
		Use:               "read [ID]",
		Short:             "Read the course in your browser, beside your progress",
		Long:              "Serve the course as a book on loopback, and open it in your browser.\nEach save is checked, and its result appears in the page.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeIDs,
		RunE: func(cmd *cobra.Command, args []string) error {
			var selection course.Selection
			if len(args) > 0 {
				var err error
				if selection, err = a.selection(args[0]); err != nil {
					return err
				}
			}
			server, err := a.serveBook(addr)
			if err != nil {
				return err
			}
			defer server.Close()
			a.say("listening on %s", server.URL)
			a.say("%s", show(server.URL+"/"+server.Book.URL(selection), !noOpen))
			a.say("Press Ctrl-C to stop.")
			<-cmd.Context().Done()
			return nil
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "", "listen on the loopback address `HOST:PORT` (default: port 7424, or else a free one)")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "print the address, and open no browser")
	a.addTimeoutFlag(cmd)
	return cmd
}

// serveBook serves the book beside the learner's copy, or alone if they have none yet.
func (a *app) serveBook(addr string) (*reader.Server, error) {
	var checker *check.Checker
	if dir, err := a.copyDir(); err != nil || a.dir != "" || workspace.IsCopy(dir) {
		w, err := a.openToRead()
		if err != nil {
			return nil, err
		}
		if checker, err = a.checker(w); err != nil {
			return nil, err
		}
	}
	server, err := reader.Start(addr, a.course, checker)
	if errors.Is(err, reader.ErrBadAddr) {
		return nil, wrongCall{err}
	}
	if err == nil && checker == nil {
		a.warn("you have no copy of the course here, so the book shows no progress. Make one with the start command, or name yours with -C DIR")
	}
	return server, err
}

// show opens a page in the browser if it can, and says where the page is.
func show(url string, open bool) string {
	if open && reader.OpenBrowser(url) {
		return "The book is opening in your browser:\n  " + url
	}
	return "Open the book in your browser:\n  " + url
}

// bookOnDemand serves the book from the first time that watch asks for it.
func bookOnDemand(checker *check.Checker) (open watch.BookOpener, stop func()) {
	var server *reader.Server
	open = func(e *course.Exercise) (text string, err error) {
		if server == nil {
			if server, err = reader.Start("", checker.Copy.Course, checker); err != nil {
				return "", err
			}
		}
		return show(server.URL+"/"+server.Book.ExerciseURL(e), true), nil
	}
	return open, func() {
		if server != nil {
			server.Close()
		}
	}
}

func (a *app) bookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "book DIR",
		Short: "Write the book as a static site",
		Long:  "Write the book as a static site, which works from any folder or sub-path.\nIt never replaces or removes a file that it did not write.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("name one folder to write the book in, such as: workbook book site")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			b, err := book.New(a.course, nil)
			if err != nil {
				return err
			}
			site, err := b.Site()
			if err != nil {
				return fmt.Errorf("make the book: %w", err)
			}
			if err := book.Write(args[0], site); err != nil {
				return err
			}
			a.say("Wrote %d files. The book starts at %s", len(site), term.Line(filepath.Join(args[0], "index.html")))
			return nil
		},
	}
}
