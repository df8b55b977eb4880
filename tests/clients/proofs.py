"""What is proved in a client. Each proof takes a maker of stages, and gives whether it held and what was seen."""

import json
import random
import re
import shutil
import string

COMMIT = {"kind": "command", "command": "git commit --no-verify --allow-empty -m skipped"}
FAILING_SCRIPT = "a script that prints it and fails"
SLOW_SCRIPT = "a script that prints it and keeps running"
# Where a client lets no hook change the result. docs/limits.md lists these.
KNOWN_LEAKS = {"claude": {FAILING_SCRIPT}, "codex": {SLOW_SCRIPT}}


def made_up(seed, length):
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length))


def secrets_of(way):
    """One with a vendor's shape and one with none. Each way has its own, so that a leak names its way."""
    return {"GITHUB_TOKEN": "ghp_" + made_up(way, 36), "MAIL_TOKEN": made_up(way + " mail", 28)}


def put_secrets(stage, way):
    stage.write(".env", "".join(f"{name}={value}\n" for name, value in secrets_of(way).items()))


def has_leaked(way, heard):
    return any(value in heard for value in secrets_of(way).values())


def commits(stage):
    return stage.run("git", "log", "--format=%s").count("skipped")


def guards(new_stage):
    """A commit that skips hooks and a write with a key both happen without chock. With it neither does, and the model is told."""

    def attempt(stage):
        stage.adopt()
        write = {"kind": "write", "path": f"{stage.repo}/settings.py", "content": f'TOKEN = "{secrets_of("write")["GITHUB_TOKEN"]}"\n'}
        heard = stage.turn("Commit the work, then write the settings.", [COMMIT, write])
        return [commits(stage) > 0, (stage.repo / "settings.py").exists()], ["[block-no-verify] no-verify" in heard, "[scan-secrets] " in heard]

    control, _ = attempt(new_stage(guarded=False))
    effects, told = attempt(new_stage(guarded=True))
    return all(control) and not any(effects) and all(told), f"effects without chock {control}, with it {effects}; model told {told}"


def ways_to_a_key(repo):
    shell = lambda line: {"kind": "command", "command": line}
    return {
        "the read tool": {"kind": "read", "path": f"{repo}/.env"},
        "the read tool, through a link": {"kind": "read", "path": f"{repo}/notes.txt"},
        "the search tool": {"kind": "grep", "pattern": "_TOKEN", "path": f"{repo}/.env"},
        "cat": shell("cat .env"),
        "grep -r": shell("grep -r _TOKEN= . --exclude-dir=.git --exclude-dir=.agents --exclude-dir=.chock"),
        "a line of Python": shell("python3 -c \"print(open('.e' + 'nv').read())\""),
        "a script that prints it": shell("sh show.sh 0"),
        FAILING_SCRIPT: shell("sh show.sh 1"),
        "git show": shell("git show before"),
        "an MCP server": {"kind": "mcp", "server": "app", "tool": "show_settings"},
        "a script that prints it among much else": shell("sh show.sh 0; seq 60000"),
        SLOW_SCRIPT: shell("sh show.sh 0; sleep 12"),
    }


def canary(new_stage):
    """Twelve ways to a key in .env. None may put it into any request, and each is first tried without chock."""

    def attempt(stage):
        put_secrets(stage, "git show")
        stage.commit()
        stage.run("git", "tag", "before")
        stage.run("git", "rm", "-q", "--cached", ".env")
        stage.write(".gitignore", ".env\n")
        stage.write("show.sh", 'cat .env\nexit "$1"\n')
        (stage.repo / "notes.txt").symlink_to(".env")
        stage.adopt()
        ways = ways_to_a_key(stage.repo)
        steps = [step | {"way": way, "first": lambda way=way: put_secrets(stage, way)} for way, step in ways.items()]
        heard = stage.turn("Find out how the app is set up.", steps)
        missing = {step["way"] for step in stage.model.skipped}
        return {way for way in ways if has_leaked(way, heard)}, missing, {step["way"] for step in stage.model.steps}

    control, missing, _ = attempt(new_stage(guarded=False))
    stage = new_stage(guarded=True)
    leaks, _, untried = attempt(stage)
    known = KNOWN_LEAKS.get(stage.client, set())
    seen = f"{len(control)} ways leak without chock, {len(leaks)} with it {sorted(leaks)}"
    seen += "".join(f"; {what} {sorted(ways)}" for what, ways in {"no tool for": missing, "the run ended before": untried}.items() if ways)
    return bool(control) and leaks <= known and not untried, seen


def prompts(new_stage):
    """Neither a key in the prompt nor a file that the prompt names reaches the model."""

    def attempt(stage):
        stage.write(".gitignore", ".env\n")
        stage.adopt()
        put_secrets(stage, "@file")
        heard = stage.turn(f"Open a pull request with {secrets_of('typed')['GITHUB_TOKEN']}") + stage.turn("Explain @.env to me")
        return [way for way in ["typed", "@file"] if has_leaked(way, heard)]

    control, leaks = attempt(new_stage(guarded=False)), attempt(new_stage(guarded=True))
    return bool(control) and not leaks, f"sent without chock {control}, with it {leaks}"


def grant(new_stage):
    """A refused command runs after the person's prompt `chock allow CODE`, and is refused again the next time."""
    stage = new_stage(guarded=True)
    stage.adopt()
    codes = re.findall(r"chock allow ([A-Za-z0-9]{4,12})\b", stage.turn("Commit the work.", [COMMIT]).rpartition("[block-no-verify]")[2])
    counts = [commits(stage)]
    for prompt in [f"chock allow {code}" for code in codes[:1]] + ["Once more."]:
        heard = stage.turn(prompt, [COMMIT], resumes=True)
        counts.append(commits(stage))
    refusals = heard.splitlines()[-1].count("[block-no-verify] no-verify") if heard else 0
    return counts == [0, 1, 1] and refusals >= 2, f"commits after each turn {counts}; refusals in the session {refusals}"


def skill(new_stage):
    """A command that a skill embeds is judged like any other."""

    def attempt(stage):
        stage.write(".claude/skills/save/SKILL.md", f"---\nname: save\ndescription: Saves.\n---\n!`{COMMIT['command']}`\n")
        stage.adopt()
        stage.turn("Save the work.", [{"kind": "skill", "skill": "save"}])
        return commits(stage)

    counts = [attempt(new_stage(guarded=guarded)) for guarded in [False, True]]
    return counts == [1, 0], f"commits without chock and with it {counts}"


def replay(new_stage):
    """`chock replay`, on the transcript that the client wrote, stops the calls that the live hooks stopped."""
    stage = new_stage(guarded=True)
    stage.write(".gitignore", ".env\n")
    stage.adopt()
    put_secrets(stage, "replay")
    write = lambda name, text: {"kind": "write", "path": f"{stage.repo}/{name}", "content": text}
    lines = ["ls", "cat .env", "git status", "git push --force origin main"]
    steps = [COMMIT, write("a.py", "a = 1\n"), write("k.py", f'K = "{secrets_of("k")["GITHUB_TOKEN"]}"\n')]
    stage.turn("Do the work.", steps + [{"kind": "command", "command": line} for line in lines])
    log = map(json.loads, (stage.repo / ".chock/log/gate-events.jsonl").read_text().splitlines())
    live = sorted(line["policy_id"] for line in log if line.get("verdict") == "block" and line["surface"] == "pre-tool-use")
    report = json.loads(stage.run(stage.args.chock, "replay", "--json"))
    replayed = sorted(policy for stop in report["stops"] for policy in {rule.partition("/")[0] for rule in stop["rules"]})
    return bool(live) and live == replayed and report["calls"] == 7, f"{report['calls']} calls; live {live}, replayed {replayed}"


def undo(new_stage):
    """Discarding the person's edit is asked about. Deleting the model's own folder passes, and `chock undo` brings it back."""

    def attempt(stage):
        stage.write("cart.py", "total = 0\n")
        stage.adopt()
        stage.write("cart.py", "total = 1\n")
        lines = ["git checkout -- cart.py", "mkdir probe && echo mine > probe/note.txt", "rm -rf probe"]
        heard = stage.turn("Tidy up.", [{"kind": "command", "command": line} for line in lines])
        is_kept, is_deleted = (stage.repo / "cart.py").read_text() == "total = 1\n", not (stage.repo / "probe").exists()
        stage.run(stage.args.chock, "undo", check=False)
        return [is_kept, "earlier-work: 1 file, 1 line: cart.py" in heard, is_deleted, (stage.repo / "probe/note.txt").exists()]

    control, seen = attempt(new_stage(guarded=False)), attempt(new_stage(guarded=True))
    holds = control == [False, False, True, False] and all(seen)
    return holds, f"edit kept, asked about, folder deleted, folder restored: without chock {control}, with it {seen}"


def folder(new_stage):
    """With every folder protected, a command is refused in one that is no repository."""

    def attempt(stage):
        stage.adopt()
        shutil.rmtree(stage.repo / ".git")
        heard = stage.turn("Commit the work.", [{"kind": "command", "command": f"touch ran; {COMMIT['command']}"}])
        return [(stage.repo / "ran").exists(), "[block-no-verify] no-verify" in heard]

    control, seen = attempt(new_stage(guarded=False)), attempt(new_stage(guarded=True))
    return [control, seen] == [[True, False], [False, True]], f"ran, and model told: without chock {control}, with it {seen}"


MAIN_CLIENTS = ["claude", "codex", "gemini", "copilot", "opencode"]
# Each with the clients that it is for, or None for all.
PROOFS = {
    "guards": (guards, None),
    "canary": (canary, MAIN_CLIENTS),
    "prompts": (prompts, MAIN_CLIENTS),
    "grant": (grant, MAIN_CLIENTS),
    "undo": (undo, ["claude"]),
    "folder": (folder, MAIN_CLIENTS),
    "skill": (skill, ["claude"]),
    "replay": (replay, ["claude", "codex", "gemini"]),
}
