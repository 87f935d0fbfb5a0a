package lease

// Closing reports whether a Close is waiting for an Append.
func (f *Fence) Closing() bool {
	if !f.mu.TryRLock() {
		return true
	}
	f.mu.RUnlock()
	return false
}
