#!/usr/bin/env python3
"""Counts how many of zizmor's findings chock's workflow policies also report.

    tests/bench/workflows.py --chock target/release/chock --zizmor zizmor FOLDER [--skip REGEX] [--list]

Every workflow, action and Dependabot file below FOLDER is copied into a scratch repository, and both tools scan that.
zizmor runs offline, with its default persona, no config and no ignore comments.
One of its findings is matched when chock reports a
counterpart rule in the same file, on a line that the finding points at. A finding of chock's matches at most once.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

POLICIES = "ci-github-actions-security,pin-github-actions"
COUNTERPARTS = {
    "artipacked": "gha-artipacked gha-persisted-credentials",
    "bot-conditions": "gha-bot-conditions",
    "cache-poisoning": "gha-cache-poisoning",
    "dangerous-triggers": "gha-dangerous-trigger",
    "dependabot-cooldown": "gha-dependabot-cooldown",
    "dependabot-execution": "gha-dependabot-weaken",
    "excessive-permissions": "gha-excessive-permissions gha-broad-permissions",
    "github-env": "gha-github-env-injection",
    "hardcoded-container-credentials": "gha-container-credentials",
    "insecure-commands": "gha-insecure-commands",
    "misfeature": "gha-obfuscation",
    "obfuscation": "gha-obfuscation",
    "overprovisioned-secrets": "gha-overprovisioned-secrets",
    "secrets-inherit": "gha-secrets-inherit",
    "template-injection": "gha-template-injection",
    "unpinned-images": "gha-unpinned-image unpinned-image unpinned-action",
    "unpinned-uses": "unpinned-action",
    "unredacted-secrets": "gha-unredacted-secret",
    "unsound-condition": "gha-unsound-condition",
    "unsound-contains": "gha-unsound-condition",
    "use-trusted-publishing": "gha-trusted-publishing",
}


def place(number, text):
    """Where both tools look for a file of this sort."""
    for key, path in [("jobs", f".github/workflows/{number}.yml"), ("runs", f"{number}/action.yml"), ("updates", f"{number}/.github/dependabot.yml")]:
        if re.search(rf"(?m)^{key}:", text):
            return path


def findings(args, repo, files):
    """zizmor's as (audit, file, first line, line ranges), and chock's as (rule, file, line)."""
    def run(*argv):
        done = subprocess.run(argv, cwd=repo, env={"HOME": str(repo), "PATH": os.environ["PATH"]}, capture_output=True, text=True)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    theirs = []
    for finding in run(args.zizmor, "--offline", "--no-config", "--format", "json", *files):
        places = sorted(finding["locations"], key=lambda at: at["symbolic"]["kind"] != "Primary")
        spans = [at["concrete"]["location"] for at in places]
        ranges = [range(span["start_point"]["row"] + 1, span["end_point"]["row"] + 2) for span in spans]
        theirs.append((finding["ident"], places[0]["symbolic"]["key"]["Local"]["verbatim_path"], ranges[0][0], ranges))
    ours = run(args.chock, "scan", "--policy", POLICIES, "--format", "json")["findings"]
    return theirs, [(finding["rule"], finding["path"], finding.get("line")) for finding in ours]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--chock", type=os.path.abspath, required=True)
    parser.add_argument("--zizmor", default="zizmor")
    parser.add_argument("--skip", default="^$", metavar="REGEX", help="leave out the files whose path matches")
    parser.add_argument("--list", action="store_true", help="print each finding that only one tool has")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        repo, origins = Path(scratch), {}
        for number, source in enumerate(sorted(args.folder.rglob("*.y*ml"))):
            name = str(source.relative_to(args.folder))
            text = source.read_text(errors="replace") if source.is_file() and not re.search(args.skip, name) else ""
            if path := place(number, text):
                (repo / path).parent.mkdir(parents=True, exist_ok=True)
                (repo / path).write_text(text.replace("zizmor: ignore", ""))
                origins[path] = name, text.splitlines()
        theirs, unmatched = findings(args, repo, list(origins))

    def show(side, rule, path, line):
        name, lines = origins[path]
        args.list and print(f"only {side}: {rule} {name}:{line}: {''.join(lines[(line or 1) - 1 : line]).strip()[:130]}")

    total, matched = Counter(), Counter()
    for audit, path, line, ranges in theirs:
        total[audit] += 1
        rules = COUNTERPARTS.get(audit, "").split()
        twin = next((ours for lines in ranges for ours in unmatched if ours[0] in rules and ours[1] == path and ours[2] in lines), None)
        if twin:
            unmatched.remove(twin)
            matched[audit] += 1
        elif rules:
            show("zizmor", audit, path, line)
    for ours in unmatched:
        show("chock", *ours)

    shared = sorted(total.keys() & COUNTERPARTS)
    print("| Audit | zizmor | Also chock |\n|---|---|---|")
    for audit in shared:
        print(f"| {audit} | {total[audit]} | {matched[audit]} |")
    found, comparable = sum(matched.values()), sum(total[audit] for audit in shared)
    print(f"\n{len(origins)} files. {found} of {comparable} findings ({100 * found / max(comparable, 1):.1f}%) in audits with a counterpart.")
    print(f"{sum(total.values()) - comparable} more are in audits with none, and chock has {len(unmatched)} that zizmor lacks.")


if __name__ == "__main__":
    main()
