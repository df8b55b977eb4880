suite:
  id: hardening-flags-suite
  policy_id: hardening-flags
  cases:
    - id: stack-protector
      category: trigger
      execute: {files: {rules.mk: "CFLAGS += -g -fno-stack-protector"}, expect: block}
    - id: hardened
      category: negative_trigger
      execute: {files: {rules.mk: "CFLAGS += -fPIE -pie -Wl,-z,noexecstack # not -no-pie"}, expect: allow}
    - id: fortify-off
      category: trigger
      execute: {files: {configure.ac: 'CPPFLAGS="-Wp,-D_FORTIFY_SOURCE=0"'}, expect: block}
    - id: fortify-undefined
      category: trigger
      execute: {files: {build.sh: "cc -U_FORTIFY_SOURCE a.c"}, expect: block}
    - id: fortify-redefined
      category: negative_trigger
      execute: {files: {Makefile: "CFLAGS = -U_FORTIFY_SOURCE \\\r\n  -D_FORTIFY_SOURCE=2\r\n"}, expect: allow}
    - id: redefined-in-brackets
      category: negative_trigger
      execute:
        files: {CMakeLists.txt: "add_compile_options(\n  -U_FORTIFY_SOURCE\n  -D_FORTIFY_SOURCE=3)\n"}
        expect: allow
    - id: meson
      category: trigger
      execute: {files: {meson.build: "executable('a', 'a.c', pie : false)"}, expect: block}
    - id: cmake-property
      category: trigger
      execute:
        files: {CMakeLists.txt: "set_property(TARGET a PROPERTY POSITION_INDEPENDENT_CODE\n  FALSE)\n"}
        expect: block
    - id: linker
      category: trigger
      execute: {files: {Dockerfile: "RUN cc -Xlinker -z -Xlinker execstack a.c"}, expect: block}
    - id: link-arg
      category: trigger
      execute:
        files: {.cargo/config.toml: "rustflags = [\n  \"-C\", \"link-arg=-z\",\n  \"-C\", \"link-arg=norelro\",\n]\n"}
        expect: block
    - id: rust-comment
      category: negative_trigger
      execute: {files: {build.rs: "// -fcf-protection=none\nfn main() {}\n"}, expect: allow}
    - id: control-flow
      category: trigger
      execute: {files: {build.rs: 'build.flag("-fcf-protection=none");'}, expect: block}
    - id: kernel
      category: trigger
      execute: {files: {x86_defconfig: "# CONFIG_FORTIFY_SOURCE is not set"}, expect: block}
    - id: other-kernel-option
      category: negative_trigger
      execute: {files: {x86_defconfig: "# CONFIG_HARDENED_USERCOPY_PAGESPAN is not set"}, expect: allow}
    - id: devmem
      category: trigger
      execute: {files: {board.config: "CONFIG_DEVMEM=y"}, expect: ask}
    - id: overflow-checks
      category: trigger
      execute: {files: {Cargo.toml: "[profile.release.package.codec]\noverflow-checks = false\n"}, expect: ask}
    - id: bench-profile
      category: negative_trigger
      execute:
        files: {Cargo.toml: "[profile.release]\nlto = true\n[profile.bench]\noverflow-checks = false\n"}
        expect: allow
    - id: line-edited
      category: behavior
      execute: {head_files: {Makefile: "LDFLAGS = -no-pie\n"}, files: {Makefile: "LDFLAGS = -s -no-pie\n"}, expect: allow}
    - id: waiver-on-its-line
      category: behavior
      execute:
        event: commit
        files: {CMakeLists.txt: "add_link_options(\n  -no-pie # pragma: allowlist hardening-flag\n)\n"}
        expect: allow
