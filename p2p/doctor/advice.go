package doctor

import (
	"cmp"
	"fmt"
	"runtime"

	"lanset/p2p/internal/lan"
)

const (
	adviceConnect = "Connect to the same Wi-Fi or switch as the other players. It needs no internet."
	adviceAddress = "Joining by address needs no multicast: lanset join HOST:PORT, " +
		"with the address that the table's lobby shows. " +
		"lanset doctor HOST:PORT tests that path."
	adviceHotspot = "Guest Wi-Fi and some phone hotspots keep their clients apart. " +
		"Turn off \"client isolation\" or \"AP isolation\", " +
		"or use another hotspot, a home router or a cable."
	adviceLocalNetwork = "macOS: allow your terminal under System Settings, Privacy & Security, Local Network, " +
		"and then restart the terminal."
)

// firewallAdvice says, by GOOS, how to let a table's port through.
func firewallAdvice(port uint16) map[string]string {
	return map[string]string{
		"windows": "Windows: the firewall blocks lanset on a network marked Public. In Settings, Network & internet, " +
			"mark this network Private; " +
			"or tick both boxes for lanset under \"Allow an app through firewall\".",
		"darwin": adviceLocalNetwork + " If the firewall is on, let lanset accept incoming connections.",
		"linux": fmt.Sprintf("Linux: open port %[1]d for UDP and TCP, and 5353 for UDP. With ufw: "+
			"sudo ufw allow %[1]d; sudo ufw allow 5353/udp. "+
			"With firewalld: sudo firewall-cmd --add-port=%[1]d/udp --add-port=%[1]d/tcp --add-service=mdns", port),
	}
}

// ownFirewall is the advice for the system that this program runs on.
func ownFirewall() string {
	return cmp.Or(firewallAdvice(lan.DefaultPort)[runtime.GOOS], "Let lanset through this machine's firewall.")
}

// theirFirewall covers every system, since a silent machine does not say which it runs.
func theirFirewall(first string, port uint16) []string {
	advice := firewallAdvice(port)
	return []string{first, advice["windows"], advice["darwin"], advice["linux"]}
}
