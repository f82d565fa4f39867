package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"lanset/internal/evening"
	"lanset/ui/trace"
)

// TraceCommand draws the transcripts that read can make sense of.
func TraceCommand(read func(transcript []byte) (*trace.Trace, error)) *cobra.Command {
	var (
		asJSON bool
		output string
	)
	cmd := &cobra.Command{
		Use:   "trace FILE",
		Short: "Draw a transcript as a space-time diagram, in one page of HTML",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			transcript, err := evening.Load(args[0])
			if err != nil {
				return err
			}
			steps, err := read(transcript)
			if err != nil {
				return fmt.Errorf("cannot trace %s: %w", args[0], err)
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			switch {
			case asJSON:
				err = steps.WriteJSON(out)
			case output == "-":
				err = steps.WriteHTML(out)
			default:
				if output == "" {
					output = strings.TrimSuffix(args[0], filepath.Ext(args[0])) + ".html"
				}
				if err = savePage(steps, args[0], output); err == nil {
					fmt.Fprintln(out, output)
				}
			}
			return errors.Join(err, out.Flush())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the events, one object per line, and write no page")
	cmd.Flags().StringVarP(&output, "output", "o", "",
		"write the page to `FILE`, or - for standard output (default: beside the transcript, as .html)")
	cmd.MarkFlagsMutuallyExclusive("json", "output")
	return cmd
}

func savePage(steps *trace.Trace, source, path string) error {
	if SameFile(source, path) {
		return Usagef("the page would replace the transcript %s: name another file with --output", source)
	}
	var page bytes.Buffer
	if err := steps.WriteHTML(&page); err != nil {
		return err
	}
	if err := os.WriteFile(path, page.Bytes(), 0o644); err != nil {
		return fmt.Errorf("cannot write the page (choose another place with --output): %w", err)
	}
	return nil
}

// SameFile reports whether two paths name one file that exists.
func SameFile(a, b string) bool {
	var infos [2]fs.FileInfo
	for i, path := range []string{a, b} {
		infos[i], _ = os.Stat(path) // a missing file is the same as no other
	}
	return os.SameFile(infos[0], infos[1])
}
