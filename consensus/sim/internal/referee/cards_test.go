package referee

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

func countClaims(rules engine.Rules, from, picked []engine.Card, size int) (n int) {
	if len(picked) == size {
		if isClaim(rules, picked) {
			return 1
		}
		return 0
	}
	for i, card := range from {
		n += countClaims(rules, from[i+1:], append(picked, card), size)
	}
	return n
}

func TestTheRefereeFindsAsManySetsAsTheRulesCount(t *testing.T) {
	assert.Equal(t, 1080, countClaims(engine.Rules{}, engine.FullDeck.Cards(), nil, 3))
	assert.Equal(t, 108, countClaims(engine.Rules{OneFeature: true}, engine.FullDeck.Cards(), nil, 3))
	assert.Equal(t, 10416, countClaims(engine.Rules{}, engine.Deck("four-mini").Cards(), nil, 4))
	// Each of 27 cards completes 13 pairs, and an ultra is two of those.
	assert.Equal(t, 27*13*12/2, countClaims(engine.Rules{Mode: engine.Ultra}, engine.MiniDeck.Cards(), nil, 4))
}

func TestTheRefereeCallsNoFunctionOfTheEngine(t *testing.T) {
	engineFiles, err := filepath.Glob("../../../../engine/*.go")
	require.NoError(t, err)
	ownFiles, err := filepath.Glob("*.go")
	require.NoError(t, err)
	inspect := func(paths []string, visit func(ast.Node)) {
		for _, path := range paths {
			if !strings.HasSuffix(path, "_test.go") {
				file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
				require.NoError(t, err)
				ast.Inspect(file, func(node ast.Node) bool { visit(node); return true })
			}
		}
	}
	logic := map[string]bool{}
	inspect(engineFiles, func(node ast.Node) {
		if f, ok := node.(*ast.FuncDecl); ok && f.Name.IsExported() {
			logic[f.Name.Name] = true
		}
	})
	require.True(t, logic["Claims"])
	delete(logic, "String") // a card's printed name
	inspect(ownFiles, func(node ast.Node) {
		if call, ok := node.(*ast.CallExpr); ok {
			if name, ok := call.Fun.(*ast.SelectorExpr); ok {
				assert.False(t, logic[name.Sel.Name], name.Sel.Name)
			}
		}
	})
}
