module lanset/consensus/internal/sealed/compare

go 1.26.8

require (
	github.com/drand/kyber v1.3.3
	lanset v0.0.0
)

require (
	github.com/gtank/ristretto255 v0.1.2 // indirect
	go.dedis.ch/fixbuf v1.0.3 // indirect
	golang.org/x/crypto v0.60.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace lanset => ../../../..
