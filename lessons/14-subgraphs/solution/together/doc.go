// Package together has no code of its own. Its tests, which stay in the course's
// repository, check that parallel branches, interrupts, time travel and
// subgraphs work in combination, on every store and whatever the timing.
package together
