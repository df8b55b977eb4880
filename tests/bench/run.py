#!/usr/bin/env python3
"""Times chock beside its peers, as whole processes through the installed hook commands. Linux only.

    tests/bench/run.py --chock target/release/chock --prefix SCRATCH [--corpus DIR] [ROW...]

The peers are installed under SCRATCH from their registries, at pinned versions. Contestants take turns, so that a busy
moment slows all alike. The corpus is 20,000 files of unpacked crates unless --corpus names another folder.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

FLOOR = "cat >/dev/null"
GUARDS = ["block-no-verify", "block-destructive-commands", "block-curl-pipe-sh", "block-secret-store-reads"]
ANALYSERS = ["java-security", "agentic-code-security", "no-a11y-regression"]
HEREDOC_COMMIT = "git add -A && git commit -m \"$(cat <<'EOF'\nSplit the parser from the lexer\n\nIt's easier to test (and `lex` is reusable).\nEOF\n)\""
MANIFEST = """id: {id}
name: Bench
version: 0.1.0
description: A policy for the benchmark.
artifact: rule
enforcement: advise
provenance: {{author: bench, source_repo: "https://example.com/bench", license: MIT, trust_tier: community}}
lifecycle: {{status: draft}}
security: {{content_instructions: never-obey}}
rule: {{text: Avoid it.}}
"""
GATE = 'hook:\n  gate: {{kind: content_regex, "on": [commit, tool_use], action: block, message: Remove it., params: {{content_pattern: "marker{n}_[a-z]+"}}}}\n'


def source(lines, salt=0):
    """Plain Python, in functions of ten lines."""
    function = '''def load_{n}(path, retries=3):
    """Reads one record and gives its total."""
    for attempt in range(retries):
        with open(path, encoding="utf-8") as handle:
            record = json.load(handle)
        if record.get("status") == "ready":
            return sum(item["count"] for item in record["items"]) + {n}
    raise ValueError(f"{{path}} is not ready after {{retries}} tries")


'''
    return "".join(function.format(n=salt * 1000 + n) for n in range(lines // 10))


def controller(lines, extra=""):
    """A Spring controller in methods of ten lines. Each checks request data and then uses it, so each has a flow to follow."""
    method = """  @GetMapping("/reports/{n}")
  public ResponseEntity<byte[]> report{n}(@RequestParam String name, @RequestParam int page) throws IOException {{
    Path file = reports.resolve(name + "-{n}.pdf").normalize();
    if (!file.startsWith(reports)) {{
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "no such report");
    }}
    log.info("sending page {{}} of {{}}", page, name);
    return ResponseEntity.ok().contentType(MediaType.APPLICATION_PDF).body(Files.readAllBytes(file));
  }}

"""
    return "@RestController\nclass Reports {\n" + "".join(method.format(n=n) for n in range(lines // 10)) + extra + "}\n"


class Repo:
    def __init__(self, engine, *catalog_args):
        self.engine, top = engine, Path(tempfile.mkdtemp(dir=WORK))
        self.dir, home = top / "repo", top / "home"
        self.dir.mkdir(), home.mkdir()
        (home / ".gitconfig").write_text("[user]\nname = bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
        self.env = {"HOME": str(home), "PATH": f"{Path(engine).parent}:{os.environ['PATH']}", "CLAUDE_PROJECT_DIR": str(self.dir), "NO_UPDATE_NOTIFIER": "1"}
        self.sh("git init -q -b main && git commit -q --allow-empty -m start && git switch -qc work && chock init . --agents claude")
        if catalog_args:
            self.sh(f"chock add {' '.join(catalog_args)}")
        self.save()

    def sh(self, line):
        subprocess.run(line, shell=True, cwd=self.dir, env=self.env, check=True, capture_output=True)

    def save(self):
        self.sh("chock sync && git add -A && git commit -q --allow-empty --no-verify -m save")
        return self

    def write(self, path, text):
        (self.dir / path).parent.mkdir(parents=True, exist_ok=True)
        (self.dir / path).write_text(text)

    def with_gates(self, count):
        for n in range(count):
            self.write(f".agents/policies/block-marker{n}/manifest.yaml", MANIFEST.format(id=f"block-marker{n}") + GATE.format(n=n))
        # Its commit hook would otherwise fail these policies for having no eval suite. Leaving it out favours it.
        self.save().sh("rm -f .git/hooks/pre-commit.d/99-chock-validate")
        return self

    def call(self, event, tool="", prompt="", response=None, **tool_input):
        """The hooks that Claude Code would run for this event. It starts them all at once."""
        groups = json.loads((self.dir / ".claude/settings.json").read_text())["hooks"][event]
        lines = [hook["command"] for group in groups if re.fullmatch(group.get("matcher") or ".*", tool) for hook in group["hooks"]]
        payload = {"session_id": "bench", "transcript_path": "t", "cwd": str(self.dir), "hook_event_name": event, "stop_hook_active": False, "prompt": prompt}
        return Job(self, lines, json.dumps(payload | {"tool_name": tool, "tool_input": tool_input} | ({"tool_response": response} if response else {})), silent=True)

    def commit(self, files, flags=""):
        salts = iter(range(1, 10**6))

        def change():
            salt = next(salts)
            for n in range(files):
                self.write(f"src/m{n}.py", source(30, salt * files + n))

        return Job(self, [f"git add -A && CHOCK_ALLOW=limit-diff-size git {flags} commit -qm change"], before=change)


@dataclass
class Job:
    repo: Repo
    lines: list
    stdin: str = ""
    before: object = None
    silent: bool = False
    any_exit: bool = False

    def beside(self, line):
        return Job(self.repo, [line], self.stdin)

    def once(self, wrapper=()):
        self.before and self.before()
        with tempfile.NamedTemporaryFile("w+", dir=WORK) as payload, tempfile.TemporaryFile("w+", dir=WORK) as output:
            payload.write(self.stdin), payload.flush()
            inputs = [open(payload.name) for _ in self.lines]
            start = time.perf_counter()
            spawn = lambda line, stdin: subprocess.Popen([*wrapper, "/bin/sh", "-c", line], cwd=self.repo.dir, env=self.repo.env, stdin=stdin, stdout=output, stderr=output)
            codes = [child.wait() for child in list(map(spawn, self.lines, inputs))]
            elapsed = (time.perf_counter() - start) * 1000
            output.seek(0)
            said = output.read()
        assert self.any_exit or not (any(codes) or (self.silent and said)), f"{self.lines} gave {codes}: {said[:500]}"
        return elapsed

    def peak_mib(self):
        self.once(["/usr/bin/time", "-f", "%M", "-o", f"{WORK}/peak"])
        return int(Path(WORK, "peak").read_text().split()[-1]) / 1024


def compare(work, ours, other, name, target, rounds, faster=False, mib=None, extra_ms=None, runs=1):
    """Of several runs, the one with the median ratio is printed."""
    each = [[(ours.once(), other.once()) for _ in range(rounds + 1)][rounds > 1 :] for _ in range(runs)]
    times = sorted(each, key=lambda run: statistics.median(a for a, _ in run) / statistics.median(b for _, b in run))[runs // 2]
    own, others = sorted(pair[0] for pair in times), [pair[1] for pair in times]
    median, peer = statistics.median(own), statistics.median(others)
    ratio = peer / median if faster else median / peer
    is_met = target and (ratio >= target if faster else ratio <= target)
    wanted = f"{'at least' if faster else 'at most'} {target}x{' faster' * faster}"
    if extra_ms:
        wanted, is_met = f"at most {extra_ms} ms more", median - peer <= extra_ms
    peak = ours.peak_mib()
    memory = f"{peak:.1f}"
    if name == "a tenth":
        smaller = other.peak_mib()
        memory, is_met = f"{memory} ({smaller:.1f})", is_met and peak / smaller <= target
    if mib:
        wanted, is_met = f"{wanted}, under {mib} MiB", is_met and peak < mib
    print(f"| {work} | {median:.2f} | {own[len(own) * 99 // 100]:.2f} | {memory} | {name} | {peer:.2f} | {ratio:.{1 if faster else 2}f}x | {wanted} | {'met' if is_met else 'missed'} |", flush=True)


def calls(args, everything):
    shell = everything.call("PreToolUse", "Bash", command="cargo test --workspace 2>&1 | tail -20")
    compare("Allowed shell call", shell, shell.beside(FLOOR), "floor", 1.4, 100, mib=12, runs=3)
    if shutil.which("valgrind"):
        count = instructions(shell)
        print(f"| The same takes {count / 1e6:.2f} million instructions | | | | | | | under 1 million | {'met' if count < 1e6 else 'missed'} |")
    read, names = everything.call("PreToolUse", "Read", file_path="@"), itertools.count()
    # A file that is read again and again would earn a warning.
    read.before = lambda payload=read.stdin: setattr(read, "stdin", payload.replace("@", f"{everything.dir}/src/m{next(names)}.py"))
    compare("Allowed read", read, read.beside(FLOOR), "floor", 1.4, 100, runs=3)
    result = everything.call("PostToolUse", "Bash", response={"stdout": source(3200)[:100_000], "stderr": ""}, command="cat app.py")
    compare("Clean result of 100 KB", result, shell, "shell call", None, 100, extra_ms=1, runs=3)
    commit = everything.call("PreToolUse", "Bash", command=HEREDOC_COMMIT)
    compare("Heredoc commit as a shell call", commit, commit.beside(FLOOR), "floor", 1.5, 100, runs=3)
    write = everything.call("PreToolUse", "Write", file_path=f"{everything.dir}/src/app.py", content=source(200))
    compare("Write of 200 lines", write, write.beside(FLOOR), "floor", 2, 100, runs=3)
    compare("Add and commit one file", everything.commit(1), Repo(args.chock, "--all").commit(1, "-c core.hooksPath=/dev/null"), "hooks off", 1.6, 20, runs=3)
    compare("`sync`, nothing changed", Job(everything, ["chock sync"]), shell.beside(FLOOR), "floor", 40, 20)
    compare("Allowed shell call", shell, shell.beside(f"{args.prefix}/node_modules/.bin/cc-safety-net hook --claude-code"), "cc-safety-net", 20, 7, faster=True, runs=3)


def instructions(job):
    """As callgrind counts them, in chock's own process."""
    line = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", job.repo.engine, "hook", "claude", "pre-tool"]
    said = subprocess.run(line, input=job.stdin, cwd=job.repo.dir, env=job.repo.env, capture_output=True, text=True).stderr
    return int(re.search(r"Collected : (\d+)", said)[1])


def reference(args, _):
    python = f"{args.prefix}/python/bin/chock"
    theirs = Repo(python)
    for guard in GUARDS:
        theirs.write(f".agents/policies/{guard}/manifest.yaml", MANIFEST.format(id=guard))
        theirs.write(f".agents/policies/{guard}/implementations/{guard}.sh", 'case "$*" in *forbidden*) echo no; exit 1;; esac\n')
    pair = [repo.call("PreToolUse", "Bash", command="cargo test") for repo in [Repo(args.chock, *GUARDS), theirs.save()]]
    compare("Shell call, four guards", *pair, "the reference", 60, 5, faster=True, runs=3)
    compare("Commit of 1,000 files, eight gates", *[Repo(engine).with_gates(8).commit(1000) for engine in [args.chock, python]], "the reference", 100, 2, faster=True)


def trees(args, _):
    repo = Repo(args.chock, "scan-secrets")
    files = sorted(path for path in args.corpus.rglob("*") if path.is_file() and not any(part.startswith(".") for part in path.relative_to(args.corpus).parts))
    for index, path in enumerate(files[:: max(1, len(files) // 20_000)][:20_000]):
        (repo.dir / f"corpus/{index // 100}").mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, repo.dir / f"corpus/{index // 100}/{index}-{path.name}")
    scans = [Job(repo, [line], any_exit=True) for line in ["chock scan corpus", f"{args.prefix}/bin/ripsecrets corpus"]]
    compare(f"Scan of {min(len(files), 20_000):,} real files", *scans, "ripsecrets", 1, 3, faster=True)
    repo = Repo(args.chock, "--all")
    for n in range(50_000):
        repo.write(f"src/{n // 250}/{n}.py", "x = 1\n")
    repo.save().write("src/0/0.py", source(200))
    time.sleep(1), repo.sh("git status")
    compare("Turn end, 50,000 files", repo.call("Stop"), Job(repo, ["git status"]), "`git status`", 1.5, 15)


def work(args, _):
    repo, without = Repo(args.chock, "--preset recommended"), Repo(args.chock, "--preset recommended")
    without.sh("chock remove protect-work")
    for what, line in [("Shell call that destroys nothing", "cargo test --workspace 2>&1 | tail -20"), ("Shell call that writes a new file", "cargo test > new.log")]:
        compare(what, *[each.call("PreToolUse", "Bash", command=line) for each in [repo, without]], "without protect-work", 1.05, 300)
    for n in range(50_000):
        repo.write(f"src/{n // 250}/{n}.py", "x = 1\n")
    for each, count in [("node_modules", 20_000), ("web/node_modules", 1)]:
        for n in range(count):
            repo.write(f"{each}/{n // 20}/{n}.js", "x\n")
    repo.write(".git/info/exclude", "node_modules/\n")
    repo.save().call("SessionStart").once()
    repo.write("src/0/0.py", source(200)), repo.write("notes/plan.md", "The plan.\n")
    time.sleep(1), repo.sh("git status")
    status = Job(repo, ["git status"])
    for line in ["git reset --hard", "git checkout -- src/0", "git clean -fd", "rm -rf notes src/0", "find . -name '*.pyc' -delete"]:
        compare(f"`{line}`, 50,000 files", repo.call("PreToolUse", "Bash", command=line), status, "`git status`", 1.5, 15)
    small, large = [repo.call("PreToolUse", "Bash", command=f"rm -rf {folder}") for folder in ["web/node_modules", "node_modules"]]
    compare("`rm -rf node_modules` of 20,000 files", large, small, "of one file", 1.2, 30)
    start = repo.call("UserPromptSubmit", prompt="Go on.")
    start.before = repo.call("Stop").once
    compare("Turn start, 50,000 files", start, status, "`git status`", 1.5, 15)


def scaling(args, everything):
    lines = [everything.call("PreToolUse", "Bash", command="ls -l src;" * count) for count in [100_000, 10_000]]
    compare("Ten times the commands, to 100,000 in a 1 MB line", *lines, "a tenth", 12, 5, mib=64)
    for work, job, rounds in [
        ("the file size, to 200,000 lines", lambda n: everything.call("PreToolUse", "Write", file_path="big.py", content=source(20_000 * n)), 9),
        ("the files, to 2,000", lambda n: Repo(args.chock, "--all").commit(200 * n), 3),
        ("the policies, to 200", lambda n: Repo(args.chock).with_gates(20 * n).call("PreToolUse", "Write", file_path="a.py", content=source(200)), 50),
    ]:
        compare(f"Ten times {work}", job(10), job(1), "a tenth", 12, rounds)


def large(args, _):
    """Memory that must stay flat, and refs that must cost nothing. Each is set beside a small one of its sort."""
    def with_history(texts):
        repo = Repo(args.chock, "--preset recommended")
        repo.sh("git update-ref refs/remotes/origin/work work")
        with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=repo.dir, env=repo.env, stdin=subprocess.PIPE, text=True) as git:
            for n, text in enumerate(texts):
                git.stdin.write("commit refs/heads/work\ncommitter b <b@example.invalid> 0 +0000\ndata 0\n" + "from refs/heads/work^0\n" * (n == 0))
                git.stdin.write(f"M 644 inline deps.lock\ndata {len(text)}\n{text}\n")
        return repo, subprocess.check_output(["git", "rev-list", "work"], cwd=repo.dir, text=True).split()

    def push(repo, updates):
        lines = "".join(f"{ref} {commit} {ref} {'0' * 40}\n" for ref, commit in updates)
        return Job(repo, [".git/hooks/pre-push origin https://git.example.invalid/r"], lines)

    def versions(count):
        lock = "".join(f'package-{n} = {{ version = "1.{n}.0", source = "registry" }}\n' for n in range(17_000))
        repo, commits = with_history(f"{lock}# {n}\n" for n in range(count))
        return push(repo, [("refs/heads/work", commits[0])])

    def photos(count):
        repo = Repo(args.chock, "--preset recommended")
        for n in range(count):
            (repo.dir / f"{n}.jpg").write_bytes(b"\xff\xd8\xff\xe0" + os.urandom(2 << 20))
        repo.sh("git -c core.compression=1 add -A")
        return Job(repo, [".git/hooks/pre-commit"])

    compare("Push of 300 versions of a 1 MB lockfile", versions(300), versions(30), "a tenth", 12, 3, mib=100)
    compare("Commit of 200 MiB of photos", photos(100), photos(10), "a tenth", 12, 3, mib=100)
    repo, commits = with_history(map(str, range(5000)))
    repo.sh("git update-ref refs/remotes/origin/work work")
    tags = [(f"refs/tags/v{n}", commit) for n, commit in enumerate(commits[4999::-5])]
    compare("Push of 1,000 tags on published commits", push(repo, tags), push(repo, tags[:1]), "the oldest tag", 3, 9)


def analysers(args, _):
    repo = Repo(args.chock, "java-security")
    old = {"Cipher": '  Cipher old = Cipher.getInstance("RC4");\n', "Flow": "  void old(@RequestParam String name) { new File(name); }\n"}
    for name, finding in old.items():
        repo.write(f"{name}.java", controller(990, finding))
    repo.save()
    write = lambda name, text: repo.call("PreToolUse", "Write", file_path=f"{repo.dir}/{name}", content=text)
    new = write("Reports.java", controller(1000))
    for work, job in [
        ("Write of 1,000 lines of Java", new),
        ("The same, with an old finding in both versions", write("Cipher.java", controller(1000, old["Cipher"]))),
        ("The same, with an old flow, so both are parsed", write("Flow.java", controller(1000, old["Flow"]))),
    ]:
        compare(work, job, job.beside(FLOOR), "floor", None, 100, extra_ms=15)
    compare("Ten times the Java, to 10,000 lines", write("Reports.java", controller(10_000)), new, "a tenth", 12, 30)
    shells = [Repo(args.chock, *GUARDS, *more).call("PreToolUse", "Bash", command="cargo test") for more in [ANALYSERS, []]]
    compare("Shell call, four guards and the analysers", *shells, "without them", 1.05, 300)


def install_peers(prefix):
    steps = {
        "python/bin/chock": f"python3 -m venv {prefix}/python && {prefix}/python/bin/pip install -q chock==0.15.2",
        "node_modules/.bin/cc-safety-net": f"npm install --silent --ignore-scripts --prefix {prefix} cc-safety-net@2.4.5",
        "bin/ripsecrets": f"cargo install -q --locked --root {prefix} ripsecrets@0.1.11",
    }
    for program, step in steps.items():
        if not (prefix / program).exists():
            subprocess.run(step, shell=True, check=True)


if __name__ == "__main__":
    rows = {row.__name__: row for row in [calls, reference, trees, work, scaling, large, analysers]}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", help=", ".join(rows))
    parser.add_argument("--chock", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--prefix", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--corpus", type=Path, default=Path.home() / ".cargo/registry/src")
    arguments = parser.parse_args()
    arguments.prefix.mkdir(parents=True, exist_ok=True)
    if {"calls", "reference", "trees"} & set(arguments.rows or rows):
        install_peers(arguments.prefix)
    # A linker can leave its output cached in huge pages, all of which count as resident. This reads it as from disk.
    with open(arguments.chock, "rb") as binary:
        os.fsync(binary), os.posix_fadvise(binary.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    with tempfile.TemporaryDirectory(dir=arguments.prefix) as WORK:
        print("| Work | Median ms | p99 ms | Peak MiB | Beside | Its median ms | Ratio | Target | |\n" + "|---" * 9 + "|")
        with_everything = Repo(arguments.chock, "--all")
        for name in arguments.rows or rows:
            rows[name](arguments, with_everything)
