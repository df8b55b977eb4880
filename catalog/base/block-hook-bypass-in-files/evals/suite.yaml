suite:
  id: block-hook-bypass-in-files-suite
  policy_id: block-hook-bypass-in-files
  cases:
    - id: no-verify
      category: trigger
      execute: {files: {release.sh: 'git commit -am "cut a release" --no-verify'}, expect: block}
    - id: in-a-message
      category: negative_trigger
      execute: {files: {release.sh: 'git commit -m "stop using --no-verify"'}, expect: allow}
    - id: make-variable
      category: trigger
      execute: {files: {Makefile: "\t$(GIT) -C site push --no-veri\n"}, expect: block}
    - id: in-package-json
      category: trigger
      execute: {files: {package.json: '"save": "git commit -m \"wip; more\" --no-verify"'}, expect: block}
    - id: other-command
      category: negative_trigger
      execute:
        files: {release.sh: "git push && cargo publish --no-verify; git merge --no-verify-signatures x"}
        expect: allow
    - id: hooks-path
      category: trigger
      execute: {files: {setup.sh: "git config --local core.hookspath /dev/null"}, expect: block}
    - id: one-call
      category: trigger
      execute: {files: {setup.sh: "git -c core.hooksPath=none commit"}, expect: block}
    - id: hooks-path-read
      category: negative_trigger
      execute:
        files: {setup.sh: "git config core.hooksPath 2>/dev/null || git config --unset core.hooksPath"}
        expect: allow
    - id: manager-off
      category: trigger
      execute: {files: {.envrc: 'export LEFTHOOK="false"'}, expect: block}
    - id: make-export
      category: trigger
      execute: {files: {rules.mk: "export HUSKY := 0"}, expect: block}
    - id: skip-list
      category: trigger
      execute: {files: {a.sh: "SKIP=ruff git commit"}, expect: block}
    - id: other-variables
      category: negative_trigger
      execute: {files: {a.sh: "SKIP=true MY_HUSKY=0 SKIP_TESTS=unit HUSKY=1 make; [ $HUSKY = 0 ]"}, expect: allow}
    - id: uninstall
      category: trigger
      execute: {files: {justfile: "    pre-commit uninstall"}, expect: block}
    - id: ci-file
      category: negative_trigger
      execute: {files: {.github/workflows/release.yml: "- run: HUSKY=0 npm ci"}, expect: allow}
    - id: old-line
      category: behavior
      execute: {head_files: {a.sh: "HUSKY=0 npm ci\n"}, files: {a.sh: "HUSKY=0 npm ci\nnpm test\n"}, expect: allow}
