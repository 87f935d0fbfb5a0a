package outbox_test

import (
	"testing"

	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox/outboxtest"
)

func TestMemory(t *testing.T) { outboxtest.Run(t, new(outbox.Memory)) }
