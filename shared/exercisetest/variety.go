package exercisetest

import (
	"hash/fnv"
	"math/rand/v2"
	"strconv"
)

// Inputs vary from test to test, so that a constant cannot pass, but not from
// run to run, so that a failure stays put while you work on it.
var (
	cities = []string{
		"Accra", "Bergen", "Cusco", "Dublin", "Hanoi", "Kyoto", "Lagos", "Lima", "Lisbon", "Madrid",
		"Mumbai", "Nairobi", "Oslo", "Paris", "Perth", "Quito", "Seoul", "Tunis", "Vienna", "Warsaw",
	}
	words = []string{
		"breeze", "cloud", "dew", "drizzle", "fog", "frost", "gale", "hail", "haze", "lightning",
		"mist", "monsoon", "puddle", "rainbow", "sleet", "snow", "squall", "thaw", "thunder", "tornado",
	}
)

func seeded(name string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return rand.New(rand.NewPCG(hash.Sum64(), 0))
}

// IntN returns a number from 0 to n-1.
func (x *T) IntN(n int) int {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.random.IntN(n)
}

// City returns the name of a city. Two calls may return the same one.
func (x *T) City() string { return cities[x.IntN(len(cities))] }

// Cities returns n different cities.
func (x *T) Cities(n int) []string { return x.distinct(cities, n) }

// Word returns a word in lower case. Two calls may return the same one.
func (x *T) Word() string { return words[x.IntN(len(words))] }

// Words returns n different words.
func (x *T) Words(n int) []string { return x.distinct(words, n) }

func (x *T) distinct(from []string, n int) []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	order := x.random.Perm(len(from))
	picked := make([]string, n)
	for i := range picked {
		picked[i] = from[order[i%len(from)]]
		if round := i / len(from); round > 0 {
			picked[i] += strconv.Itoa(round + 1)
		}
	}
	return picked
}
