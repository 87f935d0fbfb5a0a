package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"example.com/agent-workbook/shared/mock"
)

// KillWhileReading gives the reply, and kills the program once it opens the
// named file. The file is a named pipe until then, so the read cannot end
// first. Afterwards it does not exist.
func (p *Program) KillWhileReading(name string, reply mock.Reply) {
	path := filepath.Join(p.Dir, name)
	if runtime.GOOS == "windows" {
		p.x.Skip("unavailable: this test holds up a tool with a named pipe, which Windows lacks. Run this check in WSL.")
	}
	p.must(exec.Command("mkfifo", path).Run())
	p.Note("file", "%s takes for ever to read", name)
	opened := make(chan *os.File, 1)
	go func() {
		writer, _ := os.OpenFile(path, os.O_WRONLY, 0) // waits for a reader
		opened <- writer
	}()
	defer func() {
		release, err := os.OpenFile(path, os.O_RDWR, 0) // is a reader, if the program never was
		p.must(err)
		defer release.Close()
		defer (<-opened).Close()
		p.must(os.Remove(path))
	}()

	p.Reply(reply)
	goal := "start to read " + name
	select {
	case writer := <-opened:
		opened <- writer
	case e := <-p.server.exchanges: // a careful tool refuses to read a pipe
		p.admit(e)
	case <-p.ended:
		p.failEnded(goal)
	case <-time.After(patience):
		p.failStuck(goal)
	}
	p.Kill()
}
