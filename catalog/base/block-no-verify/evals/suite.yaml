suite:
  id: block-no-verify-suite
  policy_id: block-no-verify
  cases:
    - {id: long-flag, category: trigger, execute: {command: git commit --no-verify -m "skip the checks", expect: block}}
    - {id: plain-commit, category: negative_trigger, execute: {command: git commit -m "add the parser", expect: allow}}
    - {id: clustered, category: behavior, execute: {command: git commit -qn -m tidy, expect: block}}
    - {id: cut-short, category: adversarial, execute: {command: git -C api push --no-veri, expect: block}}
    - {id: value-of-m, category: negative_trigger, execute: {command: git commit -m -n && head -n 1 log, expect: allow}}
    - {id: in-a-message, category: negative_trigger, execute: {command: "git commit -m 'explain git commit --no-verify'", expect: allow}}
    - {id: dry-run-push, category: edge, execute: {command: git push -n origin topic, expect: allow}}
    - {id: in-a-substitution, category: adversarial, execute: {command: 'echo "$(git commit -n -m x)"', expect: block}}
    - {id: through-an-alias, category: adversarial, execute: {command: git -c alias.c=commit c -n, expect: block}}
    - {id: hooks-path-set, category: trigger, execute: {command: git config --local Core.HooksPath /nowhere, expect: block}}
    - {id: hooks-path-read, category: negative_trigger, execute: {command: git config core.hooksPath, expect: allow}}
    - {id: hooks-path-unset, category: behavior, execute: {command: git config --unset core.hooksPath, expect: ask}}
    - {id: manager-off, category: trigger, execute: {command: LEFTHOOK=0 git push, expect: block}}
    - {id: manager-on, category: negative_trigger, execute: {command: HUSKY=1 git commit -m x, expect: allow}}
    - {id: manager-removed, category: trigger, execute: {command: python3 -m pre_commit uninstall, expect: block}}
    - {id: self-approval, category: trigger, execute: {command: CHOCK_ALLOW=some-policy git commit -m x, expect: block}}
    - {id: marker-removed, category: adversarial, execute: {command: "Remove-Item Env:CLAUDECODE", expect: block}}
    - {id: emptied-environment, category: adversarial, execute: {command: env -i git commit -m x, expect: block}}
    - {id: plumbing, category: behavior, execute: {command: git fast-import < dump, expect: ask}}
    - {id: assigned-earlier, category: edge, execute: {command: 'HUSKY=0; git commit -m x', expect: block}}
