package main

import (
	"fmt"
	"net/http"
	"sync"

	"github.com/spf13/cobra"

	"lanset/internal/lanhttp"
	"lanset/p2p/share"
)

func newShareCommand() *cobra.Command {
	var listen, from string
	cmd := &cobra.Command{
		Use:   "share",
		Short: "Serve this program over HTTP to guests with no internet",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			shelf, err := share.Open(from)
			if err != nil {
				return err
			}
			defer shelf.Close()
			listener, addrs, err := share.Listen(listen)
			if err != nil {
				return err
			}

			out := cmd.OutOrStdout()
			fmt.Fprintln(out, "Guests open this address in a browser:")
			for _, addr := range addrs {
				fmt.Fprintf(out, "  http://%s/\n", addr)
			}
			fmt.Fprintf(out, "\nOn offer, with SHA-256 checksums:\n%s\nCtrl-C stops sharing.\n", shelf.Checksums())
			defer lanhttp.Serve(listener, shelf.Handler(programVersion(), ""))()
			<-cmd.Context().Done()
			return nil
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "",
		"serve only on `HOST:PORT`; port 0 picks one (default: port 7380 on every interface)")
	cmd.Flags().StringVar(&from, "from", "", "look for other systems' builds in `DIR` (default: this program's folder)")
	return cmd
}

// downloads serves what lanset share does, beside a table's page. The files are not read until somebody asks.
func downloads() http.Handler {
	open := sync.OnceValues(func() (http.Handler, error) {
		shelf, err := share.Open("")
		if err != nil {
			return nil, err
		}
		return shelf.Handler(programVersion(), "/get"), nil
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handler, err := open(); err != nil {
			const why = "This machine cannot share the program. Run lanset share on it to see why."
			http.Error(w, why, http.StatusServiceUnavailable)
		} else {
			handler.ServeHTTP(w, r)
		}
	})
}
