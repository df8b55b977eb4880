id: hardening-flags
name: Hardening Flags
version: 1.0.0
description: >
  Refuses a new setting in a build file or kernel configuration that switches off stack protection, fortified calls,
  position-independent code, a non-executable stack, RELRO or control-flow protection. Asks before Rust release builds
  lose overflow checks, or /dev/mem is opened up. Misses: flags from the environment, variables or generated files, and
  MSVC, Bazel and Gradle builds.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    files: [CMakeLists.txt, "[Mm]akefile", Makefile.am, GNUmakefile, meson.build, configure.ac, Cargo.toml, "**/.cargo/config",
      "**/.cargo/config.toml", build.rs, Dockerfile, Dockerfile.*, Containerfile, .goreleaser.yml, .goreleaser.yaml, "*.cmake",
      "*.mk", "*.sh", "*defconfig", "*.config"]
    message: Leave compiler, linker and kernel hardening switched on.
    params:
      check: hardening-flags
      allowlist_pragma: 'pragma:\s*allowlist\s+hardening-flag'
      rules:
        - {id: stack-protector, action: block, message: "Keep -fstack-protector-strong, and fix the overflow that trips it."}
        - {id: fortify-source, action: block, message: Define _FORTIFY_SOURCE as 2 or 3.}
        - {id: position-independence, action: block, message: "Build with -fPIE and -pie, so that addresses are randomised."}
        - {id: linker-protection, action: block, message: Link with -z noexecstack and -z relro.}
        - {id: control-flow, action: block, message: Keep -fcf-protection=full and the shadow stack.}
        - {id: kernel-protection, action: block, message: Leave this kernel option set to y.}
        - {id: overflow-checks, action: ask, message: "Keep the checks, and use wrapping arithmetic where overflow is meant."}
        - {id: physical-memory, action: ask, message: "Leave CONFIG_DEVMEM off, or at least keep CONFIG_STRICT_DEVMEM on."}
      settings:
        - rule: stack-protector
          pattern: '-fno-stack-protector\b'
        - rule: fortify-source
          pattern: '\b(?:D)?_FORTIFY_SOURCE=0\b'
        - rule: fortify-source
          pattern: '-(U)\s*_FORTIFY_SOURCE\b'
          unless: '-D\s*_FORTIFY_SOURCE=[1-3]\b'
        - rule: position-independence
          pattern:
            - '(?<![\w-])-?-(no-pie|fno-pie|fno-PIE)(?![\w-])'
            - |-
              \b(?:b_)?(pie)["']?\s*[:=]\s*false\b
            - '(POSITION_INDEPENDENT_CODE)(?::BOOL)?[\s="]+(?i:off|false|no|n|0)\b'
            - |-
              (relocation-model)\s*=\s*["']?static\b
        - rule: linker-protection
          pattern: |-
            -z(?:[\s,"']|-Wl|-Xlinker|-C|(?:cargo::?rustc-)?link-args?=)*(execstack|norelro)\b
        - rule: control-flow
          pattern: '-(fcf-protection=none|mno-shstk)\b'
        - rule: kernel-protection
          pattern: '\bCONFIG_(STACKPROTECTOR|STRICT_KERNEL_RWX|RANDOMIZE_BASE|HARDENED_USERCOPY|FORTIFY_SOURCE)(?:=n|\sis not set)\b'
        - rule: physical-memory
          pattern:
            - '\bCONFIG_(DEVMEM)=y\b'
            - '\bCONFIG_(STRICT_DEVMEM)(?:=n|\sis not set)\b'
        - rule: overflow-checks
          table: profile.release
          pattern: |-
            ^\s*["']?overflow-checks["']?\s*=\s*false\b
        - rule: overflow-checks
          pattern:
            - '\brelease(?:\.|\s*=\s*\{[^}]*)overflow-checks\s*=\s*false\b'
            - |-
              -C[\s,"']*overflow-checks=(?:off|no|n|false)\b
            - |-
              \bCARGO_PROFILE_RELEASE_OVERFLOW_CHECKS[\s="']+false\b
