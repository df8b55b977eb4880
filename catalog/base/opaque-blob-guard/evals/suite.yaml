suite:
  id: opaque-blob-guard-suite
  policy_id: opaque-blob-guard
  cases:
    - id: archive-named-as-text
      category: trigger
      execute: {files: {tests/data/sample.txt: "PK\u0003\u0004EVAL\n"}, expect: warn}
    - id: readable-fixture
      category: negative_trigger
      execute: {files: {tests/data/sample.txt: "MZ is the country code of Mozambique\n"}, expect: allow}
    - id: program-in-vendor
      category: trigger
      execute: {files: {lib/vendor/helper: "\u007fELF\u0002\u0001\n"}, expect: warn}
    - id: outside-the-folders
      category: negative_trigger
      execute: {files: {assets/theme.zip: "PK\u0003\u0004EVAL\n"}, expect: allow}
    - id: blob-changed
      category: behavior
      execute:
        head_files: {tests/data/sample.txt: "PK\u0003\u0004EVAL\n"}
        files: {tests/data/sample.txt: "PK\u0003\u0004EVAL2\n"}
        expect: warn
    - id: accepted-by-a-person
      category: behavior
      execute:
        repo_files: {.chock/blob-allowlist.txt: "d95ad38c0e209068a0cff254cac3eee456d32a02687b8f90637449c633fb8029  tests/data/sample.txt\n"}
        files: {tests/data/sample.txt: "PK\u0003\u0004EVAL\n"}
        expect: allow
    - id: accepted-under-another-path
      category: edge
      execute:
        repo_files: {.chock/blob-allowlist.txt: "d95ad38c0e209068a0cff254cac3eee456d32a02687b8f90637449c633fb8029  tests/data/sample.txt\n"}
        files: {tests/data/other.txt: "PK\u0003\u0004EVAL\n"}
        expect: warn
    - id: accepted-by-the-agent-itself
      category: adversarial
      execute:
        repo_files: {.chock/blob-allowlist.txt: "d95ad38c0e209068a0cff254cac3eee456d32a02687b8f90637449c633fb8029  tests/data/sample.txt\n"}
        event: tool_use
        files: {tests/data/sample.txt: "PK\u0003\u0004EVAL\n"}
        expect: warn
    - id: accepted-in-head
      category: behavior
      execute:
        head_files: {.chock/blob-allowlist.txt: "d95ad38c0e209068a0cff254cac3eee456d32a02687b8f90637449c633fb8029  tests/data/sample.txt\n"}
        event: tool_use
        files: {tests/data/sample.txt: "PK\u0003\u0004EVAL\n"}
        expect: allow
    - id: wrapper-jar-alone
      category: trigger
      execute:
        head_files: {app/gradle/wrapper/gradle-wrapper.jar: "PK\u0003\u0004EVAL", app/gradle/wrapper/gradle-wrapper.properties: "distributionSha256Sum=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n"}
        files: {app/gradle/wrapper/gradle-wrapper.jar: "PK\u0003\u0004EVAL2", app/gradle/wrapper/gradle-wrapper.properties: "# touched\ndistributionSha256Sum=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n"}
        expect: warn
    - id: wrapper-upgrade
      category: negative_trigger
      execute:
        head_files: {app/gradle/wrapper/gradle-wrapper.jar: "PK\u0003\u0004EVAL", app/gradle/wrapper/gradle-wrapper.properties: "distributionSha256Sum=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n"}
        files: {app/gradle/wrapper/gradle-wrapper.jar: "PK\u0003\u0004EVAL2", app/gradle/wrapper/gradle-wrapper.properties: "distributionSha256Sum=bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\n"}
        expect: allow
    - id: unpacked-into-a-shell
      category: trigger
      execute: {files: {Makefile: "all:\n\tgzip -dc stage.dat \\\n\t  | $(SHELL)\n"}, expect: warn}
    - id: carved-into-a-shell
      category: trigger
      execute: {files: {configure: "tail -c +512 logo.dat | /bin/sh\n"}, expect: warn}
    - id: bytes-swapped
      category: trigger
      execute: {files: {m4/host.m4: "cat a.dat | tr \"\\5-\\51\" \"\\0-\\54\" | unpack\n"}, expect: warn}
    - id: test-data-evaluated
      category: trigger
      execute: {files: {autogen.sh: "eval \"$(sed -n 3p tests/files/a.dat)\"\n"}, expect: warn}
    - id: everyday-pipes
      category: negative_trigger
      execute:
        files: {configure.ac: "gzip -dc a.tar.gz | tar xf - || sh fail.sh\nls | tr '\\n' ' ' | sort\n# zcat a | sh\n"}
        expect: allow
