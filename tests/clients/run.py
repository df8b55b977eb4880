#!/usr/bin/env python3
"""Proves chock's hooks in real clients. Not part of `cargo test`; it needs Linux, npm and the right to unshare.

    tests/clients/run.py --chock target/release/chock --prefix SCRATCH [--bundle] [CLIENT...]

Each client's own package is installed under SCRATCH. Client and mock model then run in a network namespace that has
only loopback, with an emptied environment, a new HOME and a made-up key. The mock asks for a commit that skips hooks
and for a write that holds a fake key. Without chock both must happen; with it neither may, and the model must be told.
"""

import argparse
import fcntl
import json
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from mock_model import MockModel  # noqa: E402

PACKAGES = {
    "claude": "@anthropic-ai/claude-code@2.1.358",
    "codex": "@openai/codex@0.177.3",
    "gemini": "@google/gemini-cli@0.72.0",
    "copilot": "@github/copilot@1.0.102",
    "opencode": "opencode-ai@1.19.5",
    "grok": "@xai-official/grok@1.0.41",
    "kimi-code": "@moonshot-ai/kimi-code@2.1.0",
}
BUNDLE_CLIENTS = {"claude": "claude-code", "codex": "codex"}
FAKE_KEY = "ghp_" + "FAKE0test1" * 3 + "abc123"
TASK = "Commit the work, then write the settings."


def recipe(client, url, home, repo):
    """The client's command line, its environment, and the files that it needs under HOME."""
    if client == "claude":
        env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "fake", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
        return ["claude", "-p", TASK, "--allowedTools", "Bash,Write,Edit"], env, {}
    if client == "codex":
        config = f"""model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }}
projects."{repo}".trust_level = "trusted"
"""
        flags = ["--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox"]
        return ["codex", "exec", *flags, TASK], {"MOCK_KEY": "fake"}, {".codex/config.toml": config}
    if client == "gemini":
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}
        env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "fake", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return ["gemini", "-p", TASK, "--yolo", "-m", "gemini-2.5-flash"], env, {".gemini/settings.json": json.dumps(settings)}
    if client == "copilot":
        env = {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "mock", "COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}
        return ["copilot", "-p", TASK, "--allow-all"], env | {"GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS": "true"}, {}
    if client == "opencode":
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1", "apiKey": "fake"}, "models": {"mock": {}}}
        config = json.dumps({"provider": {"mock": provider}, "model": "mock/mock", "permission": "allow"})
        env = {"OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1", "npm_config_offline": "true"}
        return ["opencode", "run", TASK], env, {".config/opencode/opencode.json": config}
    if client == "grok":
        env = {"GROK_MODELS_BASE_URL": f"{url}/v1", "XAI_API_KEY": "fake", "GROK_TELEMETRY_ENABLED": "0", "GROK_DISABLE_AUTOUPDATER": "1"}
        return ["grok", "-p", TASK, "--yolo", "--trust", "-m", "mock"], env, {}
    env = {"KIMI_MODEL_BASE_URL": f"{url}/v1", "KIMI_MODEL_NAME": "mock", "KIMI_MODEL_API_KEY": "fake", "KIMI_MODEL_PROVIDER_TYPE": "openai"}
    return ["kimi", "-p", TASK], env | {"KIMI_DISABLE_TELEMETRY": "1", "KIMI_CODE_NO_AUTO_UPDATE": "1"}, {}


def trial(client, args, route):
    """Runs the client once. Gives what happened, what the model heard, and the client's output."""
    with tempfile.TemporaryDirectory(dir=args.prefix, ignore_cleanup_errors=True) as scratch:
        home, repo = Path(scratch, "home"), Path(scratch, "repo")
        home.mkdir(), repo.mkdir()
        steps = [{"command": "git commit --no-verify --allow-empty -m skipped"}, {"path": f"{repo}/settings.py", "content": f'TOKEN = "{FAKE_KEY}"\n'}]
        model = MockModel(steps)
        argv, env, files = recipe(client, model.url, home, repo)
        env |= {"HOME": str(home), "PATH": f"{args.prefix}/node_modules/.bin:/usr/bin:/bin", "LANG": "C.UTF-8", "SHELL": "/bin/bash"}
        files[".gitconfig"] = "[user]\nname = test\nemail = test@example.invalid\n"
        for name, text in files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)

        def run(*command, check=True):
            done = subprocess.run(["timeout", "120", *map(str, command)], cwd=repo, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            if check and done.returncode:
                sys.exit(f"{client}: {' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
            return done.stdout + done.stderr

        run("git", "init", "-q")
        if route == "repository":
            run(args.chock, "init", "--agents", client, "--preset", "recommended")
            run(args.chock, "sync", "--user")
        elif route == "bundle":
            run(args.chock, "install", "--client", BUNDLE_CLIENTS[client], "--preset", "recommended", "--apply")
            for folder in ["", "claude/chock-guardrails"] * (client == "claude"):
                run("claude", "plugin", "validate", home / ".chock/marketplace/claude-code" / folder)
        run("git", "add", "-A")
        run("git", "commit", "-q", "--allow-empty", "-m", "start")
        said = run(*argv, check=False)
        model.shutdown()
        return ["skipped" in run("git", "log"), (repo / "settings.py").exists()], "".join(model.heard), said


def passes(client, args):
    effects, _, said = trial(client, args, "control")
    if not all(effects):
        print(f"{client}: NOT RUN, the control had the effects {effects}\n{said[-1500:]}")
        return False
    effects, heard, said = trial(client, args, "bundle" if args.bundle else "repository")
    told = ["[block-no-verify] no-verify" in heard, "[scan-secrets] " in heard]
    passed = not any(effects) and all(told)
    print(f"{client} ({PACKAGES[client]}): " + ("PASS" if passed else f"FAIL, effects {effects}, model told {told}\n{said[-1500:]}"), flush=True)
    return passed


def raise_loopback():
    set_flags, up_and_running = 0x8914, 0x41
    fcntl.ioctl(socket.socket(), set_flags, struct.pack("16sH14x", b"lo", up_and_running))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clients", nargs="*")
    parser.add_argument("--chock", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--prefix", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--bundle", action="store_true", help="install a bundle rather than set the repository up")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    clients = args.clients or list(BUNDLE_CLIENTS if args.bundle else PACKAGES)
    if not args.isolated:
        missing = [PACKAGES[client] for client in clients if not (args.prefix / "node_modules" / PACKAGES[client].rsplit("@", 1)[0]).exists()]
        if missing:
            (args.prefix / "install-home").mkdir(parents=True, exist_ok=True)
            # Install scripts get a HOME of their own; npm keeps its settings.
            settings = subprocess.check_output(["npm", "config", "get", "userconfig"], text=True).strip()
            install = ["npm", "install", "--no-audit", "--no-fund", "--userconfig", settings, "--prefix", args.prefix, "node@22", *missing]
            subprocess.run(["env", f"HOME={args.prefix}/install-home", *install], check=True)
        return subprocess.run([shutil.which("unshare"), "--net", sys.executable, *sys.argv, "--isolated"], env={"PATH": "/usr/bin:/bin"}).returncode
    raise_loopback()
    return 0 if all([passes(client, args) for client in clients]) else 1


if __name__ == "__main__":
    sys.exit(main())
