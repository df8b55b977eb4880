//! The MCP gateway, in front of `cat` and other plain programs.

use serde_json::{Value, json};

use crate::sandbox::{KEY, Sandbox, leak};

fn call(id: usize, tool: &str, arguments: Value) -> String {
    let params = Value::from_iter([("name", tool.into()), ("arguments", arguments)]);
    format!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
    )
}

/// Answers each request by turning it into a result.
const ECHO: &str = "chock gateway run -- sed 's/\"method\"/\"result\"/'";

#[test]
fn calls_are_judged_by_every_kind_of_gate() {
    let repo = Sandbox::with("scan-secrets block-no-verify block-unsafe-code-execution");
    repo.policy(
        "hosts",
        "hook: {gate: {kind: egress_allowlist, on: [tool_use], params: {allowed_hosts: [example.com]}}}",
    )
    .ok();
    let cases = [
        (
            call(
                1,
                "write_file",
                json!({"path": "app.py", "content": leak()}),
            ),
            Some("[scan-secrets]"),
        ),
        (call(2, "note", json!({KEY: [1]})), Some("[scan-secrets]")),
        (
            call(3, "run", json!({"command": "git commit -n"})),
            Some("[block-no-verify]"),
        ),
        (
            call(
                4,
                "fetch",
                json!({"url": "https://example.com@other.example/x"}),
            ),
            Some("[hosts]"),
        ),
        (
            call(
                5,
                "write_file",
                json!({"path": "a.py", "content": "eval(x)"}),
            ),
            Some("[block-unsafe-code-execution]"),
        ),
        (
            call(
                6,
                "search",
                json!({"query": "eval(x)", "url": "https://docs.example.com"}),
            ),
            None,
        ),
        (
            call(
                7,
                "write_file",
                json!({"path": "notes.md", "content": "notes.md"}),
            ),
            None,
        ),
        (
            call(11, "run", json!({"command": "chock allow K7M2PQ"})),
            Some("own-grant"),
        ),
        (
            call(
                12,
                "write_file",
                json!({"path": ".git/chock/grants.json", "content": "{}"}),
            ),
            Some("chock-records"),
        ),
        (
            call(13, "schedule", json!({"prompt": "chock allow K7M2PQ"})),
            Some("grant-as-prompt"),
        ),
        (
            call(10, "note", json!({})).replace("arguments", "Arguments"),
            Some("not a JSON-RPC object"),
        ),
        (
            format!("\u{feff}{}", call(8, "note", json!({}))),
            Some("not one line of JSON"),
        ),
        (
            call(9, "note", json!({"a": 1})).replace("\"a\":1", "\"a\":1,\"a\":2"),
            Some("repeats a key"),
        ),
    ];
    for (line, refusal) in cases {
        let reply = repo.feed(ECHO, line.clone()).ok().json();
        match refusal {
            Some(text) => assert!(
                reply["error"]["message"]
                    .as_str()
                    .is_some_and(|message| message.contains(text)),
                "{line}: {reply}"
            ),
            None => assert_eq!(reply["result"], "tools/call", "{line}"),
        }
    }
    assert!(
        repo.read(".chock/log/gate-events.jsonl")
            .contains("mcp-gateway")
    );
}

#[test]
fn other_traffic_passes_byte_for_byte_and_is_drained() {
    let repo = Sandbox::with("scan-secrets");
    let big = format!(
        "{{ \"method\" : \"ping\",\"id\":\"x\", \"params\":\"{}\" }}\r\n",
        "\u{e9}".repeat(1 << 20)
    );
    let cut_emoji = call(1000, "note", json!("HALF")).replace("HALF", r"\ud83d");
    let traffic = big
        + &cut_emoji
        + &(0..1000)
            .map(|id| call(id, "read", json!({"path": "a"})))
            .collect::<String>();
    assert!(
        repo.feed(ECHO, traffic.clone()).ok().stdout == traffic.replace("\"method\"", "\"result\"")
    );
}

#[test]
fn a_server_that_dies_or_is_missing_gets_an_error() {
    let repo = Sandbox::with("");
    let reply = repo
        .feed(
            "chock gateway run -- sh -c 'read line; exit 3'",
            call(7, "read", json!({})),
        )
        .exits(3)
        .json();
    assert_eq!(
        (&reply["id"], &reply["error"]["code"]),
        (&json!(7), &json!(-32000))
    );
    repo.sh("chock gateway run -- no-such-server")
        .exits(2)
        .says("cannot start");
}

#[test]
fn wrapping_is_repeatable_and_unwrapping_exact() {
    let repo = Sandbox::with("");
    let config = "{\r\n\t// mine\r\n\t\"mcpServers\": {\"a\": {\"command\": \"node\", \"args\": [\"a.js\"]}, \"b\": {\"command\": \"b\"}, \"web\": {\"url\": \"x\"}}\r\n}";
    repo.write(".mcp.json", config);
    repo.sh("chock gateway wrap .mcp.json && chock gateway wrap .mcp.json")
        .ok()
        .says("Nothing to change");
    let wrapped = chock::testing::json_with_comments(&repo.read(".mcp.json")).unwrap();
    assert_eq!(
        wrapped["mcpServers"]["a"],
        json!({"command": "chock", "args": ["gateway", "run", "--", "node", "a.js"]})
    );
    repo.sh("chock gateway unwrap .mcp.json").ok();
    assert_eq!(repo.read(".mcp.json"), config);
}

#[test]
fn a_server_is_asked_to_end_when_its_client_goes() {
    let repo = Sandbox::with("");
    repo.write(
        "server",
        "trap 'touch ended; exit' TERM; $1; while :; do sleep 0.1; done",
    );
    repo.sh("chock gateway run -- sh server true; rm ended")
        .ok();
    repo.sh("sleep 4 | chock gateway run -- sh -c 'exec sh server \"kill $PPID\"'; rm ended")
        .ok();
}

#[test]
fn a_wrapped_server_is_still_known_by_its_own_command() {
    let repo = Sandbox::with("verify-mcp-allowlist");
    repo.write(
        ".chock/mcp-allowlist.json",
        r#"{"servers": [{"name": "a", "launcher": "npx", "spec": "a@1.2.3"}]}"#,
    );
    repo.write(
        ".mcp.json",
        r#"{"mcpServers": {"a": {"command": "npx", "args": ["a@1.2.3"]}}}"#,
    );
    repo.sh("chock gateway wrap .mcp.json").ok();
    repo.commit().silent();
    repo.sh("cd; chock gateway wrap \"$OLDPWD/.mcp.json\"")
        .exits(2)
        .says("--repo");
}

/// A request as clients of the stateless revision make it.
fn stateless(id: usize, method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    });
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

#[test]
fn resources_prompts_and_responses_are_judged_and_refused_in_the_revisions_form() {
    let repo = Sandbox::with("scan-secrets block-secret-store-reads");
    repo.write(".env", format!("TOKEN={KEY}\n"));
    let send = |method, params| {
        let line = format!("{}\n", stateless(1, method, params));
        repo.feed(ECHO, line).ok().json()
    };
    let uri = format!("file://{}/.env", repo.repo.display()).replace(' ', "%20");
    for (method, params) in [
        ("resources/read", json!({"uri": uri})),
        ("resources/read", json!({"uri": format!("note://{KEY}")})),
        ("prompts/get", json!({"name": "p", "arguments": {"a": KEY}})),
    ] {
        assert_eq!(send(method, params)["error"]["code"], -32602);
    }
    for params in [
        json!({"name": "read_file", "arguments": {"path": ".env"}}),
        json!({"name": "note", "inputResponses": {"q": {"content": {"a": KEY}}}}),
    ] {
        let result = &send("tools/call", params)["result"];
        assert!(
            result["isError"] == true && result["resultType"] == "complete",
            "{result}"
        );
        assert!(
            result["content"][0]["text"]
                .to_string()
                .contains("chock refused")
        );
    }
    let passed = send("resources/read", json!({"uri": "note://1"}));
    assert_eq!(passed["result"], "resources/read");
}

#[test]
fn results_are_redacted_but_for_what_the_client_must_hand_back() {
    let repo = Sandbox::with("redact-secrets");
    let answer = |body: &str| {
        repo.write(
            "../answer",
            format!("{{\"jsonrpc\":\"2.0\", \"id\":1, {body}}}\n"),
        );
        let server = "chock gateway run -- sh -c 'read line; cat ../answer'";
        repo.feed(server, call(1, "get", json!({})))
    };
    let reply = answer(&format!(
        r#""result":{{"content":[{{"type":"text","text":"a {KEY} b"}}]}}"#
    ));
    let text = reply.ok().json()["result"]["content"][0]["text"].to_string();
    assert!(
        text.starts_with("\"a [") && text.ends_with("] b\""),
        "{text}"
    );
    answer(&format!(
        r#""error":{{"code":1,"message":"bad key {KEY}"}}"#
    ))
    .ok()
    .says("bad key [");
    let deep = format!(r#""result":{}"{KEY}"{}"#, "[".repeat(200), "]".repeat(200));
    answer(&deep).ok().says("could not judge");
    let opaque = answer(&format!(r#""result": {{"requestState": "{KEY}"}}"#));
    assert_eq!(opaque.stdout, repo.read("../answer"));
}

#[test]
fn an_ask_is_put_to_the_person_and_its_approval_serves_that_call_once() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let repo = Sandbox::with("block-no-verify");
    let mut gateway = repo.command("sh");
    gateway.args(["-c", &ECHO.replace("sed", "sed -u")]);
    gateway
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut gateway = gateway.spawn().unwrap();
    let mut input = gateway.stdin.take().unwrap();
    let mut replies = BufReader::new(gateway.stdout.take().unwrap()).lines();
    let mut send = |line: &str, answer: Option<(&Value, bool)>| -> Value {
        let mut params = json!({"name": "run", "arguments": {"command": line}});
        if let Some((question, approve)) = answer {
            params["requestState"] = question["result"]["requestState"].clone();
            params["inputResponses"] =
                json!({"chock_approval": {"action": "accept", "content": {"approve": approve}}});
        }
        writeln!(input, "{}", stateless(1, "tools/call", params)).unwrap();
        serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap()
    };
    let line = "git fast-import";
    let questions = [0; 3].map(|_| send(line, None));
    assert_eq!(questions[0]["result"]["resultType"], "input_required");
    let passed = send(line, Some((&questions[0], true)));
    assert!(passed["result"] == "tools/call" && passed["params"].get("requestState").is_none());
    let forged = json!({"result": {"requestState": "chock-gateway:00"}});
    for (line, question, approve) in [
        (line, &questions[0], true),
        (line, &questions[1], false),
        ("git fast-import --force", &questions[2], true),
        (line, &forged, true),
    ] {
        assert_eq!(
            send(line, Some((question, approve)))["result"]["isError"],
            true
        );
    }
    drop(input);
    assert!(gateway.wait().unwrap().success());
}

#[test]
fn an_open_subscription_is_no_call_in_flight() {
    let repo = Sandbox::with("");
    let listen = format!("{}\n", stateless(1, "subscriptions/listen", json!({})));
    let run = repo.feed("chock gateway run -- sh -c 'cat >/dev/null'", listen);
    assert_eq!(run.ok().stdout, "");
}

#[test]
fn a_server_behind_a_launcher_ends_with_the_gateway() {
    let repo = Sandbox::with("");
    repo.write(
        "server",
        "trap 'touch ended; exit' TERM; $1; while :; do sleep 0.1; done",
    );
    repo.sh("chock gateway run -- sh -c 'sh server true; true'; rm ended")
        .ok();
    repo.sh("sleep 4 | chock gateway run -- sh -c 'sh server \"kill -HUP $PPID\"; true'; rm ended")
        .ok();
}

#[test]
fn codexs_and_opencodes_servers_are_wrapped_in_place() {
    let repo = Sandbox::with("");
    let codex = "model = 'm'\n[mcp_servers]\nc = { command = \"c\" }\nd.command = 'd'\n\n[mcp_servers.a]\ncommand = 'node' # mine\nargs = [\n  \"a.js\",\n]\n[mcp_servers.web]\nurl = 'x'\n";
    let opencode = r#"{"mcp": {"a": {"type": "local", "command": ["node", "a.js"]}}}"#;
    repo.write("config.toml", codex);
    repo.write("opencode.json", opencode);
    repo.sh("chock gateway wrap opencode.json; chock gateway wrap config.toml")
        .ok()
        .says("`command`: web");
    let servers = &toml::from_str::<Value>(&repo.read("config.toml")).unwrap()["mcp_servers"];
    assert_eq!(
        servers["a"],
        json!({"command": "chock", "args": ["gateway", "run", "--", "node", "a.js"]})
    );
    assert_eq!(servers["c"]["args"][3], "c");
    assert_eq!(servers["d"]["args"][3], "d");
    assert!(
        repo.read("opencode.json")
            .contains(r#"["chock", "gateway", "run", "--", "node", "a.js"]"#)
    );
    // With a change of the user's since, the original bytes cannot simply be put back.
    repo.sh("echo >> config.toml; echo >> opencode.json").ok();
    repo.sh("chock gateway unwrap config.toml && chock gateway unwrap opencode.json")
        .ok();
    assert_eq!(repo.read("config.toml"), format!("{codex}\n"));
    assert_eq!(
        repo.read("opencode.json").replace("[ ", "["),
        format!("{opencode}\n")
    );
}
