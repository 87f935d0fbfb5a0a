package forecaster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
)

func TestWeatherNeedsACity(t *testing.T) {
	report, err := forecaster.Weather(t.Context(), forecaster.Place{City: "Oslo"})
	require.NoError(t, err)
	assert.Equal(t, "It's always sunny in Oslo!", report)
	_, err = forecaster.Weather(t.Context(), forecaster.Place{City: " "})
	assert.ErrorContains(t, err, "empty")
}
