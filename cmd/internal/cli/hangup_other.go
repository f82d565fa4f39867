//go:build !unix

package cli

// HungUp is false here: Windows tells of a closed console by SIGTERM alone.
func HungUp() bool { return false }
