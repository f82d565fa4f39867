package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"lanset/internal/evening"
	"lanset/ui/trace"
	"lanset/ui/verify"
)

// VerifyCommand checks the transcripts that read can make sense of.
func VerifyCommand(read verify.Reader) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check transcripts' signatures, order, deals, rules and scores",
		Long: "Play each transcript again, and print its verdict: sound, split, unfinished, other-game or fault.\n" +
			"Files of one table are also compared, and must tell the same story.",
		Args: cobra.MinimumNArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object for each file")
	cmd.RunE = func(_ *cobra.Command, paths []string) error { return read.Files(cmd.OutOrStdout(), paths, *asJSON) }
	return cmd
}

// TraceCommand draws the transcripts that read can make sense of.
func TraceCommand(read func(transcript []byte) (*trace.Trace, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace FILE",
		Short: "Draw a transcript as a space-time diagram, in one page of HTML",
		Args:  cobra.ExactArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print the events, one object per line, and write no page")
	output := cmd.Flags().StringP("output", "o", "",
		"write the page to `FILE`, or - for standard output (default: beside the transcript, as .html)")
	cmd.MarkFlagsMutuallyExclusive("json", "output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, out := args[0], cmd.OutOrStdout()
		transcript, err := evening.Load(source)
		if err != nil {
			return err
		}
		path := cmp.Or(*output, strings.TrimSuffix(source, filepath.Ext(source))+".html")
		steps, err := read(transcript)
		switch {
		case err != nil:
			return fmt.Errorf("cannot trace %s: %w", source, err)
		case *asJSON:
			return steps.WriteJSON(out)
		case path == "-":
			return steps.WriteHTML(out)
		case SameFile(source, path):
			return Usagef("the page would replace the transcript %s: name another file with --output", source)
		}
		var page bytes.Buffer
		if err := steps.WriteHTML(&page); err != nil {
			return err
		}
		if err := os.WriteFile(path, page.Bytes(), 0o644); err != nil {
			return fmt.Errorf("cannot write the page (choose another place with --output): %w", err)
		}
		_, err = fmt.Fprintln(out, path)
		return err
	}
	return cmd
}

// SameFile reports whether two paths name one file that exists.
func SameFile(a, b string) bool {
	first, _ := os.Stat(a) // a missing file is the same as no other
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
