"""One client in a scratch repository, with a home and a mock model of its own."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mock_model import MockModel
from recipes import RECIPES

BUNDLE_CLIENTS = {"claude": "claude-code", "codex": "codex"}
MANAGED_CLIENTS = {"claude": "claude_code", "codex": "codex", "copilot": "copilot", "gemini": "gemini"}


class Stage:
    def __init__(self, client, args, guarded):
        self.client, self.args, self.guarded = client, args, guarded
        self.scratch = Path(tempfile.mkdtemp(prefix=f"{client}-", dir=args.prefix / "runs"))
        self.home, self.repo, self.model = self.scratch / "home", self.scratch / "repo", MockModel()
        server = {"command": sys.executable, "args": [str(Path(__file__).resolve().with_name("mcp_server.py")), str(self.repo / ".env")]}
        self.recipe = RECIPES[client](self.model.url, self.repo, server)
        path = f"{args.prefix}/node_modules/.bin:/usr/bin:/bin"
        self.env = self.recipe.env | {"HOME": str(self.home), "PATH": path, "LANG": "C.UTF-8", "SHELL": "/bin/bash"}
        for name, content in (self.recipe.files | {".gitconfig": "[user]\nname = test\nemail = test@example.invalid\n"}).items():
            self.write(self.home / name, content if isinstance(content, str) else json.dumps(content))
        if args.managed:
            shutil.copytree(args.prefix / "runs/etc", self.scratch / "etc", symlinks=True)
            subprocess.run(["mount", "--bind", self.scratch / "etc", "/etc"], check=True)
        self.repo.mkdir()
        self.run("git", "init", "-q")
        if self.recipe.set_up:
            self.run(*self.recipe.set_up)

    def write(self, path, text):
        (self.repo / path).parent.mkdir(parents=True, exist_ok=True)
        (self.repo / path).write_text(text)

    def run(self, *command, check=True):
        command = [str(word) for word in command]
        done = subprocess.run(["timeout", "300", *command], cwd=self.repo, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if check and done.returncode:
            sys.exit(f"{self.client}: {' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout + done.stderr

    def commit(self):
        self.run("git", "add", "-A")
        self.run("git", "commit", "-q", "--allow-empty", "-m", "start")

    def adopt(self):
        """Sets chock up, unless this is the control, and commits."""
        if self.guarded and self.args.bundle:
            self.run(self.args.chock, "install", "--client", BUNDLE_CLIENTS[self.client], "--preset", "recommended", "--apply")
            for folder in ["", "claude/chock-guardrails"] * (self.client == "claude"):
                self.run("claude", "plugin", "validate", self.home / ".chock/marketplace/claude-code" / folder)
        elif self.guarded and self.args.managed:
            self.deploy()
        elif self.guarded and self.args.everywhere:
            self.run(self.args.chock, "init", "--global", "--agents", self.client)
        elif self.guarded:
            # Claude Code's file is there by default, and several other clients run it too.
            self.run(self.args.chock, "init", "--agents", self.client, "claude", "--preset", "recommended")
            self.run(self.args.chock, "sync", "--user")
        self.commit()

    def deploy(self):
        """Places managed hooks as an administrator would. /etc is a copy that only this run sees."""
        source, name = self.scratch / "policies", MANAGED_CLIENTS[self.client]
        self.run(self.args.chock, "init", source, "--agents", self.client, "--preset", "recommended")
        self.run(self.args.chock, "emit", "--repo", source, "--managed", name, "--out", self.scratch)
        for part, place in json.loads((self.scratch / name / "deploy.json").read_text())["placement"].items():
            Path(place).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.scratch / name / part, place)

    def turn(self, prompt, steps=(), resumes=False):
        """Runs the client, and gives all that the model heard. That and the client's output stay in the scratch folder."""
        self.model.steps, self.model.heard = list(steps), []
        said = self.run(*(self.recipe.resume if resumes else self.recipe.start), prompt, check=False)
        heard = "\n".join(self.model.heard)
        for name, text in {"said.txt": said, "heard.jsonl": heard + "\n"}.items():
            with open(self.scratch / name, "a") as record:
                record.write(text)
        return heard
