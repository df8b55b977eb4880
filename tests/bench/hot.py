#!/usr/bin/env python3
"""Lists the functions that hooks run, for the linker to put together. A stale list only costs speed. It needs valgrind.

    cargo rustc --release --bin chock -- -C strip=none
    tests/bench/hot.py target/release/chock > src/packaging/hot.txt
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
import run  # noqa: E402

with tempfile.TemporaryDirectory() as run.WORK:
    repo, symbols = run.Repo(Path(sys.argv[1]).resolve(), "--all"), {}
    repo.write("src/m.py", run.source(30)), repo.sh("git add -A")
    before = lambda tool, **fields: ("claude pre-tool", repo.call("PreToolUse", tool, **fields).stdin)
    # The most frequent first.
    for entry, payload in [
        before("Read", file_path=f"{repo.dir}/src/m.py"),
        *[before("Bash", command=line) for line in ["ls", "cargo test --workspace 2>&1 | tail -20", run.HEREDOC_COMMIT]],
        ("claude post-tool", repo.call("PostToolUse", "Bash", response={"stdout": run.source(30)}, command="ls").stdin),
        before("Write", file_path=f"{repo.dir}/src/app.py", content=run.source(200)),
        ("git commit-msg .git/COMMIT_EDITMSG", ""),
        ("git pre-commit", ""),
    ]:
        profile = Path(run.WORK, "profile")
        line = ["valgrind", "--tool=callgrind", "--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile}", repo.engine, "hook", *entry.split()]
        subprocess.run(line, input=payload, text=True, cwd=repo.dir, env=repo.env, capture_output=True, check=True)
        symbols |= dict.fromkeys(sorted(re.findall(r"(?m)^fn=(_ZN.*17h[0-9a-f]{16})E", profile.read_text())))
    print("\n".join(symbols))
