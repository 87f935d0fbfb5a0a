package checkpoint

import "math/bits"

// smallLoad is the size, in bytes, below which a load is too quick to be worth
// a snapshot.
const smallLoad = 4096

// worthSnapshot says whether a new checkpoint should hold the whole state. It
// takes the bytes that a load decodes from oldLoad to newLoad, or to size() if
// it holds a snapshot. That is worth it if it halves the load.
//
// But size encodes the whole state, and to do that at every step would make a
// long thread take quadratic time. So it is called only when the load passes a
// power of two. All those calls together cost about twice the last one.
func worthSnapshot(oldLoad, newLoad int, size func() int) bool {
	doubled := bits.Len(uint(newLoad)) > bits.Len(uint(oldLoad))
	return newLoad >= smallLoad && doubled && size() <= newLoad/2
}
