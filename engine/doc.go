// Package engine holds the cards and the rules of every mode.
package engine
