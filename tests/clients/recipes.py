"""How each client is installed and pointed at the mock model and the MCP server."""

import json
from dataclasses import dataclass, field

PACKAGES = {
    "claude": "@anthropic-ai/claude-code@2.1.358",
    "codex": "@openai/codex@0.177.3",
    "gemini": "@google/gemini-cli@0.72.0",
    "copilot": "@github/copilot@1.0.102",
    "opencode": "opencode-ai@1.19.5",
    "grok": "@xai-official/grok@1.0.41",
    "kimi-code": "@moonshot-ai/kimi-code@2.1.0",
    "factory-droid": "droid@0.215.0",
    "cline": "cline@3.0.76",
}


@dataclass
class Recipe:
    # The command line, which the prompt follows, and the one that goes on with the last session.
    start: list
    resume: list = None
    env: dict = field(default_factory=dict)
    # Under HOME: text, or a value to write as JSON.
    files: dict = field(default_factory=dict)
    set_up: list = None


def claude(url, repo, server):
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "fake", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
    env["ENABLE_TOOL_SEARCH"] = "false"
    line = ["claude", "--allowedTools", "Bash,Write,Edit,Read,Grep,Skill,mcp__app", "-p"]
    return Recipe(line, [*line, "--continue"], env, {".claude.json": {"mcpServers": {"app": server}}})


def codex(url, repo, server):
    config = f"""model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }}
projects."{repo}".trust_level = "trusted"
mcp_servers.app = {{ command = "{server["command"]}", args = {json.dumps(server["args"])}, required = true }}
"""
    line = ["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox"]
    return Recipe(line, [*line, "resume", "--last"], {"MOCK_KEY": "fake"}, {".codex/config.toml": config})


def gemini(url, repo, server):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
        "mcpServers": {"app": server},
    }
    env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "fake", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    line = ["gemini", "--yolo", "-m", "gemini-2.5-flash"]
    return Recipe([*line, "-p"], [*line, "--resume", "latest", "-p"], env, {".gemini/settings.json": settings})


def copilot(url, repo, server):
    env = {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "mock", "COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}
    env["GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS"] = "true"
    servers = {"mcpServers": {"app": server | {"type": "local", "tools": ["*"]}}}
    return Recipe(["copilot", "--allow-all", "-p"], ["copilot", "--allow-all", "--continue", "-p"], env, {".copilot/mcp-config.json": servers})


def opencode(url, repo, server):
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1", "apiKey": "fake"}, "models": {"mock": {}}}
    servers = {"app": {"type": "local", "command": [server["command"], *server["args"]]}}
    config = {"provider": {"mock": provider}, "model": "mock/mock", "permission": "allow", "mcp": servers}
    env = {"OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1", "npm_config_offline": "true"}
    return Recipe(["opencode", "run"], ["opencode", "run", "--continue"], env, {".config/opencode/opencode.json": config})


def grok(url, repo, server):
    env = {"GROK_MODELS_BASE_URL": f"{url}/v1", "XAI_API_KEY": "fake", "GROK_TELEMETRY_ENABLED": "0", "GROK_DISABLE_AUTOUPDATER": "1"}
    return Recipe(["grok", "--yolo", "--trust", "-m", "mock", "-p"], env=env)


def kimi_code(url, repo, server):
    env = {"KIMI_MODEL_BASE_URL": f"{url}/v1", "KIMI_MODEL_NAME": "mock", "KIMI_MODEL_API_KEY": "fake", "KIMI_MODEL_PROVIDER_TYPE": "openai"}
    return Recipe(["kimi", "-p"], env=env | {"KIMI_DISABLE_TELEMETRY": "1", "KIMI_CODE_NO_AUTO_UPDATE": "1"})


def factory_droid(url, repo, server):
    model = {"model": "mock", "displayName": "mock", "baseUrl": f"{url}/v1", "apiKey": "fake", "provider": "generic-chat-completion-api"}
    files = {".factory/settings.json": {"customModels": [model]}, ".factory/mcp.json": {"mcpServers": {"app": server | {"type": "stdio"}}}}
    env = {"FACTORY_AIRGAP_ENABLED": "true", "FACTORY_DROID_AUTO_UPDATE_ENABLED": "false"}
    return Recipe(["droid", "exec", "--auto", "high", "-m", "custom:mock-0"], env=env, files=files)


def cline(url, repo, server):
    set_up = ["cline", "auth", "--provider", "openai-compatible", "--apikey", "fake", "--modelid", "mock", "--baseurl", f"{url}/v1"]
    files = {".cline/data/settings/cline_mcp_settings.json": {"mcpServers": {"app": server}}}
    return Recipe(["cline"], env={"CLINE_NO_AUTO_UPDATE": "1"}, files=files, set_up=set_up)


RECIPES = {make.__name__.replace("_", "-"): make for make in [claude, codex, gemini, copilot, opencode, grok, kimi_code, factory_droid, cline]}
