//go:build unix

package pgtest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) { Main(m) }

func TestEachTestHasASchemaThatIsDropped(t *testing.T) {
	outer := URL(t)
	conn := Connect(t, outer)
	t.Setenv("DATABASE_URL", outer)
	var schema string
	exists := func() (found bool) {
		require.NoError(t, conn.QueryRow(t.Context(), "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = $1)", schema).Scan(&found))
		return found
	}
	t.Run("in DATABASE_URL", func(t *testing.T) {
		inner := Connect(t, URL(t))
		_, err := inner.Exec(t.Context(), "CREATE TABLE mine ()")
		require.NoError(t, err)
		require.NoError(t, inner.QueryRow(t.Context(), "SELECT current_schema()").Scan(&schema))
		require.NotContains(t, outer, schema)
		require.True(t, exists())
	})
	require.False(t, exists())
}

func TestAMisplacedPasswordIsNotQuoted(t *testing.T) {
	_, err := connect("postgres://ada@/db&password=hunter2?host=" + t.TempDir())
	require.Error(t, err)
	require.NotContains(t, err.Error(), "hunter2")
}

type verdict struct {
	testing.TB
	said string
}

func (v *verdict) Skipf(format string, args ...any)  { v.said = "skip " + fmt.Sprintf(format, args...) }
func (v *verdict) Fatalf(format string, args ...any) { v.said = "fail " + fmt.Sprintf(format, args...) }

func TestWithoutPostgresSkipsExceptInCI(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	defer func(usual []string) { folders = usual }(folders)
	folders = nil
	_, err := launch(nil)
	const skip = "^skip unavailable: "
	for env, want := range map[[2]string]string{{"", ""}: skip, {"true", ""}: skip, {"", "1"}: skip, {"true", "1"}: "^fail "} {
		t.Setenv("CI", env[0])
		t.Setenv("WORKBOOK_E2E", env[1])
		v := &verdict{TB: t}
		need(v, err)
		require.Regexp(t, want+".*apt-get install postgresql", v.said)
	}
}

func TestAKilledTestLeavesNoServer(t *testing.T) {
	if os.Getenv("PGTEST_VICTIM") != "" {
		s := Start(t)
		fmt.Println(s.home, s.URL)
		_, _ = io.Copy(io.Discard, os.Stdin) // until it is killed
		return
	}
	if os.Getenv("WORKBOOK_E2E") != "1" {
		t.Skip("slow: set WORKBOOK_E2E=1 to run it")
	}
	_, err := findPrograms()
	need(t, err)
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env, victim.SysProcAttr = append(os.Environ(), "PGTEST_VICTIM=1"), &syscall.SysProcAttr{Setpgid: true}
	_, err = victim.StdinPipe()
	require.NoError(t, err)
	output, err := victim.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, victim.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	home, url, _ := strings.Cut(strings.TrimSpace(line), " ")
	conn := Connect(t, url)

	require.NoError(t, syscall.Kill(-victim.Process.Pid, syscall.SIGKILL))
	require.Error(t, victim.Wait())
	require.Eventually(t, func() bool { _, err := os.Stat(home); return os.IsNotExist(err) }, patience, 20*time.Millisecond)
	require.Error(t, conn.Ping(t.Context()), "the server is still running")
}
