package ui

import (
	"context"
	"errors"
)

// Run shows the screens until the player quits or ctx ends.
func Run(context.Context, Options) error {
	return errors.New("the screens are not in this build: use --json")
}
