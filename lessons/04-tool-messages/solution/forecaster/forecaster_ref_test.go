package forecaster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/userid"
)

func TestWeatherNeedsACity(t *testing.T) {
	report, err := forecaster.Weather(t.Context(), forecaster.Place{City: "Oslo"})
	require.NoError(t, err)
	assert.Equal(t, "It's always sunny in Oslo!", report)
	_, err = forecaster.Weather(t.Context(), forecaster.Place{City: " "})
	assert.ErrorContains(t, err, "empty")
}

func TestTheForecasterReadsTheRuntimesUser(t *testing.T) {
	config, err := forecaster.Config(nil)
	require.NoError(t, err)
	place, err := config.Tools[0].Run(userid.With(t.Context(), "1"), []byte("{}"))
	require.NoError(t, err)
	assert.Equal(t, "Florida", place)
}
