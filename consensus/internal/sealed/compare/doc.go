// Package compare measures the sealed deck's shuffle against drand/kyber's. It
// is a module of its own, so that the program does not depend on kyber.
package compare
