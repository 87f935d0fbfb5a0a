package route_test

import (
	"context"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
)

func TestAClientMayHangUpAndSendAgainAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		noticed, stopping time.Duration
		status            int
	}{
		"the run is still stopping":  {0, time.Second, 200},
		"the server has yet to know": {50 * time.Millisecond, time.Second, 200},
		"the client is still there":  {time.Second, 0, 409},
		"the run will not stop":      {0, time.Minute, 409},
	} {
		synctest.Test(t, func(t *testing.T) {
			first := make(chan struct{}, 1)
			first <- struct{}{}
			s := site{plain: true, agent: func(config *agent.Config) {
				config.Model = func(ctx context.Context, _ llm.Request) (message.AIMessage, error) {
					select {
					case <-first:
						<-ctx.Done()
						time.Sleep(c.stopping)
						return message.AIMessage{}, ctx.Err()
					default:
						return message.AI("Sunny."), nil
					}
				}
			}}.build(t)
			ctx, hangUp := context.WithCancel(t.Context())
			go s.server.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, "POST", "http://localhost/api/chat", strings.NewReader(oslo)))
			synctest.Wait()
			time.AfterFunc(c.noticed, hangUp)
			w := s.call("POST", "/api/chat", oslo)
			require.Equal(t, c.status, w.Code, name)
			require.Equal(t, c.status == 200, strings.Contains(w.Body.String(), "event: done"), name)
			time.Sleep(time.Hour) // for the first request to end
		})
	}
}
