version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - lll
    - nilerr
    - revive
    - unconvert
    - usetesting
  settings:
    lll:
      line-length: 120
    depguard:
      rules:
        engine:
          files: ["${base-path}/engine/**"]
          deny:
            - {pkg: lanset/consensus, desc: imports run one way}
        core:
          files: ["${base-path}/engine/**", "${base-path}/consensus/**", "!$test"]
          deny:
            - {pkg: lanset/p2p, desc: imports run one way}
            - {pkg: lanset/ui, desc: imports run one way}
            - {pkg: net, desc: the core does no I/O}
            - {pkg: os, desc: the core does no I/O}
            - {pkg: crypto/rand, desc: the core must replay from a seed}
        p2p:
          files: ["${base-path}/p2p/**"]
          deny:
            - {pkg: lanset/ui, desc: imports run one way}
        ui:
          files: ["${base-path}/ui/**"]
          deny:
            - {pkg: lanset/p2p, desc: the screens are handed an interface}
        words:
          files: ["${base-path}/ui/*.go", "${base-path}/ui/plain/**", "${base-path}/ui/jsonl/**", "${base-path}/ui/internal/model/**", "!$test"]
          deny:
            - {pkg: github.com/rivo/tview, desc: these draw no screen}
            - {pkg: github.com/gdamore/tcell, desc: these draw no screen}
  exclusions:
    rules:
      - {path: _test\.go, linters: [lll]}
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
