//go:build !unix

package main

// hungUp is false here: Windows tells of a closed console by SIGTERM alone.
func hungUp() bool { return false }
