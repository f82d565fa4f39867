package main

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var grades = flag.Bool("course", false, "grade the real source, a handout and each break")

const source = "../.."

func read(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

func TestAHandoutHoldsNoAnswers(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, handout(source, dir, assignments))
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		assert.NotRegexp(t, `\.git|\.ci|\.patch$|key\.md`, name)
		return err
	}))
	for _, a := range assignments {
		solved, blank := read(t, source, a.file), read(t, dir, a.file)
		assert.Equal(t, strings.Count(solved, marker), strings.Count(blank, "is not written yet"), a.name)
		// Each emptied function still has three lines.
		lines := strings.Count(solved, "\n") - strings.Count(blank, "\n") + 3*strings.Count(solved, marker)
		assert.True(t, lines >= 50 && lines <= 200, "%s takes %d lines", a.name, lines)
	}
	assert.ErrorContains(t, handout(source, dir, assignments), "is not empty")
}

func TestASkeletonKeepsTheCommentsAndTheRest(t *testing.T) {
	got, err := skeleton("p.go", []byte("package p\n\nimport (\n\t\"fmt\"\n\t\"slices\"\n)\n\n// F sorts.\n//\n"+marker+
		"\nfunc F(a []int) {\n\t// the answer\n\tslices.Sort(a)\n}\n\nfunc G() { fmt.Println() }\n"))
	require.NoError(t, err)
	assert.Equal(t, "package p\n\nimport (\n\t\"fmt\"\n\t// \"slices\"\n)\n\n// F sorts.\n//\n"+marker+
		"\nfunc F(a []int) {\n\tpanic(\"F is not written yet\")\n}\n\nfunc G() { fmt.Println() }\n", string(got))
}

func TestWrongUsage(t *testing.T) {
	for _, args := range [][]string{{}, {"grade"}, {"grade", "x", "raft"}} {
		assert.ErrorIs(t, run(args), errUsage)
	}
	assert.ErrorContains(t, run([]string{"grade", "x"}), "from the root")
	_, err := grade(source, "missing", assignments)
	assert.ErrorContains(t, err, "name the folder")
	report, err := grade(source, t.TempDir(), assignments)
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 100}, []float64{report.Score, report.Max})
	assert.Contains(t, report.Tests[0].Output, "the hand-in has no file")
}

// handIn holds one assignment's real file, with some text replaced.
func handIn(t *testing.T, a assignment, oldNew ...string) string {
	dir, text := t.TempDir(), read(t, source, a.file)
	if len(oldNew) > 0 {
		require.Contains(t, text, oldNew[0])
	}
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, a.file)), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, a.file), []byte(strings.NewReplacer(oldNew...).Replace(text)), 0o600))
	return dir
}

func needsCourse(t *testing.T) {
	if !*grades {
		t.Skip("it builds the source many times; run it with -course")
	}
	t.Parallel()
}

func TestTheRealSourceEarnsFullMarks(t *testing.T) {
	needsCourse(t)
	dir := t.TempDir()
	require.NoError(t, handout(source, dir, nil))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "consensus", "doc.go"), []byte("not taken"), 0o600))
	report, err := grade(source, dir, assignments)
	require.NoError(t, err)
	assert.Equal(t, 100.0, report.Score, "%+v", report)
}

func TestAnUntouchedHandoutBuildsAndEarnsATenthAtMost(t *testing.T) {
	needsCourse(t)
	dir := t.TempDir()
	require.NoError(t, handout(source, dir, assignments))
	out, err := exec.Command("go", "build", "-C", dir, "./cmd/course").CombinedOutput()
	require.NoError(t, err, "%s", out)
	report, err := grade(source, dir, assignments)
	require.NoError(t, err)
	assert.LessOrEqual(t, report.Score, report.Max/10)
	assert.Contains(t, report.Tests[0].Output, "is not written yet")
}

func TestEachBreakOfAnAssignmentCostsMarks(t *testing.T) {
	needsCourse(t)
	shared, _ := filepath.Glob(source + "/consensus/sim/breaks/*.patch")
	own, _ := filepath.Glob("testdata/*.patch")
	for _, a := range assignments {
		tried := 0
		for _, patch := range append(shared, own...) {
			if !strings.Contains(read(t, patch), "+++ b/"+a.file) {
				continue
			}
			tried++
			dir, apply := handIn(t, a), exec.Command("git", "apply", "--include", a.file)
			apply.Dir, apply.Stdin = dir, strings.NewReader(read(t, patch))
			apply.Env = append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
			out, err := apply.CombinedOutput()
			require.NoError(t, err, "%s: %s", patch, out)
			report, err := grade(source, dir, []assignment{a})
			require.NoError(t, err)
			assert.True(t, report.Score > 0 && report.Score < report.Max, "%s earns %v", patch, report.Score)
		}
		assert.Positive(t, tried, a.name)
	}
}

func TestLeavingEarlyPassesNoTest(t *testing.T) {
	needsCourse(t)
	a := assignments[3]
	report, err := grade(source, handIn(t, a, `import "lanset/consensus/internal/wire"`, `import ("syscall"; "lanset/consensus/internal/wire"); func init() { syscall.Exit(0) }`), []assignment{a})
	require.NoError(t, err)
	assert.Zero(t, report.Score)
	assert.Contains(t, report.Tests[0].Output, "stopped before its end")
}
