package guests

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/chacha20poly1305"
	"golang.org/x/crypto/curve25519"
)

// runScript runs a module in Node, from this folder, and returns the lines that it prints.
func runScript(t *testing.T, script string) []string {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs node on PATH")
	}
	cmd := exec.CommandContext(t.Context(), "node", "--no-warnings", "--input-type=module")
	cmd.Stdin = strings.NewReader(script)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// holdTo evaluates calls of the page's primitives, each followed by the hex that it must give.
func holdTo(t *testing.T, cases [][2]string) {
	script := `import {fromHex as h, hmac, seal, sha256, toHex, unseal, utf8, x25519} from "./page/crypto.js";
		const show = (call) => { try { console.log("=" + toHex(call())) } catch { console.log("=refused") } };`
	for _, c := range cases {
		script += "show(() => " + c[0] + ");\n"
	}
	got := runScript(t, script)
	require.Len(t, got, len(cases))
	for i, c := range cases {
		assert.Equal(t, "="+c[1], got[i], c[0])
	}
}

func TestThePrimitivesGiveTheStandardsVectors(t *testing.T) {
	const sunscreen = "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would be it."
	holdTo(t, [][2]string{
		// FIPS 180-4's example, and case 2 of RFC 4231.
		{`sha256(utf8("abc"))`, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
		{`hmac(utf8("Jefe"), utf8("what do ya want for nothing?"))`, "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"},
		// RFC 7748, sections 5.2 and 6.1.
		{`x25519(h("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4"), h("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c"))`,
			"c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"},
		{`x25519(h("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"))`,
			"8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"},
		// The tag of RFC 8439, section 2.8.2.
		{`seal(h("808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9f"), h("070000004041424344454647"), utf8("` +
			sunscreen + `"), h("50515253c0c1c2c3c4c5c6c7")).slice(-16)`, "1ae10b594f09e26a7e902ecbd0600691"},
	})
}

func TestThePrimitivesAgreeWithGo(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	random := func(n int) []byte {
		b := make([]byte, n)
		_, _ = source.Read(b)
		return b
	}
	var cases [][2]string
	add := func(want []byte, call string, args ...any) {
		cases = append(cases, [2]string{fmt.Sprintf(strings.ReplaceAll(call, "_", `h("%x")`), args...), hex.EncodeToString(want)})
	}
	for _, size := range []int{0, 1, 15, 16, 17, 55, 56, 63, 64, 65, 119, 120, 128, 1000, 20_000} {
		key, nonce, text, extra, point := random(32), random(12), random(size), random(size%40), random(32)
		sum, mac := sha256.Sum256(text), hmac.New(sha256.New, key)
		mac.Write(text)
		add(sum[:], "sha256(_)", text)
		add(mac.Sum(nil), "hmac(_, _)", key, text)

		shared, err := curve25519.X25519(key, point)
		require.NoError(t, err)
		add(shared, "x25519(_, _)", key, point)

		aead, err := chacha20poly1305.New(key)
		require.NoError(t, err)
		sealed := aead.Seal(nil, nonce, text, extra)
		add(sealed, "seal(_, _, _, _)", key, nonce, text, extra)
		add(text, "unseal(_, _, _, _)", key, nonce, sealed, extra)
		sealed[size/2] ^= 1
		add(nil, "unseal(_, _, _, _)", key, nonce, sealed, extra)
		cases[len(cases)-1][1] = "refused"
	}
	holdTo(t, cases)
}

// browserStubs gives each tab its own copy of the storage module, on the storage of its origin.
const browserStubs = `
import { readFileSync } from "node:fs";
const origins = {};
let tabs = 0;
function turnTo(url) {
	const { host, pathname, search, hash } = new URL(url), items = origins[host] ??= {};
	globalThis.location = { host, pathname, search, hash, replace: (to) => globalThis.movedTo = to };
	globalThis.history = { replaceState() {} };
	Object.defineProperty(globalThis, "localStorage", { configurable: true,
		value: { getItem: (key) => items[key] ?? null, setItem: (key, value) => items[key] = value } });
}
async function openTab(url) {
	turnTo(url);
	const { shelf, moveTo } = await import("./page/storage.js?" + tabs++);
	const seat = shelf("seat", { name: "", secret: "", next: "", role: "" });
	const choices = shelf("choices", { learnt: [], theme: "auto", sound: true, cue: false });
	const door = shelf("door", { password: "" });
	return { seat, choices, moveTo, all: () => JSON.stringify({ ...seat.read(), ...door.read(), ...choices.read() }) };
}
`

func TestVersion1OfThePagesStorageOpensWhole(t *testing.T) {
	const want = `{"name":"p2","secret":"5f0c1e7a9b3d24688ace13579bdf02461122334455667788990aabbccddeeff0",` +
		`"next":"0ffeeddccbbaa0998877665544332211642fdb97531eca88642d3b9a7e1c0f50","role":"sit","password":"sesame",` +
		`"learnt":["set","way classic"],"theme":"dark","sound":false,"cue":true}`
	got := runScript(t, browserStubs+`
		origins.a = { lanset: readFileSync("testdata/storage-v1.json", "utf8") };
		const tab = await openTab("http://a/");
		console.log(tab.all());
		tab.seat.write({});
		tab.moveTo("b");
		origins.a.lanset = origins.a.lanset.replace("5f0c", "0000"); // a tab of the old page saves
		console.log(tab.all());
		console.log((await openTab(movedTo)).all());
		origins.c = JSON.parse(readFileSync("testdata/storage-v2.json", "utf8"));
		console.log((await openTab("http://c/")).all());
		origins.d = { lanset: "[", "lanset.seat": '{"name":7,"at":"x"}' };
		console.log((await openTab("http://d/#%")).seat.read().name === "");`)
	assert.Equal(t, []string{want, want, want, want, "true"}, got)
}

func TestAnOldTabCannotOverwriteTheSeat(t *testing.T) {
	got := runScript(t, browserStubs+`
		const old = await openTab("http://a/screen"), live = await openTab("http://a/");
		old.all();
		live.seat.write({ secret: "first" });
		live.choices.write({ sound: false });
		old.choices.write({ theme: "dark" });
		console.log(live.seat.read().secret, live.choices.read().sound, live.choices.read().theme);

		live.moveTo("b");
		(await openTab(movedTo)).seat.write({ secret: "second" });
		turnTo("http://a/screen");
		old.moveTo("b");
		console.log((await openTab(movedTo)).seat.read().secret);`)
	assert.Equal(t, []string{"first false dark", "second"}, got)
}
