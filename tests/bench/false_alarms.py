#!/usr/bin/env python3
"""Counts how often chock would have stopped work that really happened. Nothing from that work is ever run.

    tests/bench/false_alarms.py --chock CHOCK commits  [--preset NAME|all] [--last 200] CLONE[@REV]...
    tests/bench/false_alarms.py --chock CHOCK commands [--preset NAME|all] [--origin URL] FILE.jsonl...

commits   A scratch repository borrows the clone's objects and adopts chock just before the oldest of its last non-merge
          commits. Each is then staged on its parent, as a person's, and given to the pre-commit hook.
commands  Each distinct "command" string anywhere in the files, such as a Claude Code transcript, goes to the installed
          Claude Code hook of a new repository.

A stop is a refusal or an ask. Whether one was right is for the reader to say: --list prints them all.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

RANK = ["allow", "warn", "ask", "block"]


class Scratch:
    """A repository with a home of its own, since setting chock up rewires the agents that it finds."""

    def __init__(self, top, args):
        self.args, self.dir = args, Path(top, "repo")
        self.dir.mkdir()
        self.env = {"HOME": top, "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_NO_LAZY_FETCH": "1"}
        self.run("git", "init", "-q", "--template=")

    def run(self, *argv, stdin="", check=True):
        done = subprocess.run(argv, cwd=self.dir, env=self.env, input=stdin, capture_output=True, text=True, errors="replace")
        if check and done.returncode:
            sys.exit(f"{' '.join(map(str, argv))}: {done.stderr}")
        return done

    def adopt(self):
        self.run(self.args.chock, "init", "--agents", "claude", "--skip-hooks")
        self.run(self.args.chock, "add", *(["--all"] if self.args.preset == "all" else ["--preset", self.args.preset]))

    def judge(self, *hook, stdin=""):
        """Each policy's verdict, as the log has it, and the hook's own words."""
        shutil.rmtree(self.dir / ".chock/log", ignore_errors=True)
        done = self.run(self.args.chock, "hook", *hook, stdin=stdin, check=False)
        lines = [json.loads(line) for log in self.dir.glob(".chock/log/*.jsonl") for line in log.read_text().splitlines()]
        verdicts = {line["policy_id"]: line["verdict"] for line in lines if line.get("verdict") in RANK[1:]}
        if not lines or (done.returncode and not verdicts):
            sys.exit(f"the hook left no verdict in its log, so a pass would prove nothing: {done.stderr}")
        return verdicts, (done.stderr or done.stdout).strip()


def commits(source, args):
    path, _, tip = source.partition("@")
    ask = lambda *argv: subprocess.check_output(["git", "-C", path, *argv], text=True).strip()
    git_dir = Path(ask("rev-parse", "--path-format=absolute", "--git-common-dir"))
    history = ask("log", "--no-merges", "--min-parents=1", "--reverse", f"-{args.last}", "--format=%H %P", tip or "HEAD")
    results = []
    with tempfile.TemporaryDirectory() as top:
        scratch = Scratch(top, args)
        (scratch.dir / ".git/objects/info/alternates").write_text(f"{git_dir}/objects\n")
        for commit, parent in map(str.split, history.splitlines()):
            scratch.run("git", "update-ref", "--no-deref", "HEAD", parent)
            if not results:
                scratch.run("git", "reset", "-q", "--hard")
                scratch.adopt()
            scratch.run("git", "read-tree", "--reset", "-u", commit)
            results.append((commit[:10], *scratch.judge("git", "pre-commit")))
    return results


def commands(source, args):
    found = {}

    def note(fields):
        if isinstance(fields.get("command"), str):
            found[fields["command"]] = None

    for line in Path(source).read_text().split("\n"):
        line.strip() and json.loads(line, object_hook=note)
    with tempfile.TemporaryDirectory() as top:
        scratch = Scratch(top, args)
        args.origin and scratch.run("git", "remote", "add", "origin", args.origin)
        scratch.adopt()
        call = {"hook_event_name": "PreToolUse", "session_id": "bench", "cwd": str(scratch.dir), "tool_name": "Bash"}
        payload = lambda command: json.dumps(call | {"tool_input": {"command": command}})
        return [(repr(command[:200]), *scratch.judge("claude", "pre-tool", stdin=payload(command))) for command in found]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", choices=["commits", "commands"])
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--chock", type=os.path.abspath, required=True)
    parser.add_argument("--preset", default="recommended")
    parser.add_argument("--last", type=int, default=200, help="how many commits of each clone")
    parser.add_argument("--origin", metavar="URL", help="the remote of the repository that commands are judged in")
    parser.add_argument("--list", action="store_true", help="print what chock said at each stop")
    args = parser.parse_intermixed_args()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        batches = list(pool.map(lambda source: {"commits": commits, "commands": commands}[args.work](source, args), args.sources))
    rows, by_policy = {}, {}
    for source, results in zip(args.sources, batches):
        for name, verdicts, words in results:
            worst = max(verdicts.values(), key=RANK.index, default="allow")
            rows.setdefault(source, Counter())[worst] += 1
            for policy, verdict in verdicts.items():
                by_policy.setdefault(policy, Counter())[verdict] += 1
            if args.list and worst in ("ask", "block"):
                print(f"== {source} {name}\n{words}\n")

    stops = lambda tally: tally["block"] + tally["ask"]
    print(f"| Source | {args.work.title()} | Refused | Asked | Warned | Stopped |\n" + "|---" * 6 + "|")
    for source, tally in [*rows.items(), ("all", sum(rows.values(), Counter()))]:
        share = 100 * stops(tally) / max(tally.total(), 1)
        print(f"| {source} | {tally.total()} | {tally['block']} | {tally['ask']} | {tally['warn']} | {share:.2f}% |")
    print("\n| Policy | Refused | Asked | Warned |\n" + "|---" * 4 + "|")
    for policy, tally in sorted(by_policy.items(), key=lambda item: -stops(item[1])):
        print(f"| {policy} | {tally['block']} | {tally['ask']} | {tally['warn']} |")


if __name__ == "__main__":
    main()
