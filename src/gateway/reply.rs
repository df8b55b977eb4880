//! What the gateway answers in the server's place, in the form that the request's revision of MCP has.

use serde_json::{Value, json};

use super::message;

/// Every client of the earlier revisions shows the model this error. The stateless one has retired it.
const LEGACY_ERROR: i32 = -32000;
const INVALID_PARAMS: i32 = -32602;
const INTERNAL_ERROR: i32 = -32603;
const PARSE_ERROR: i32 = -32700;

fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

pub fn result(id: &Value, result: &Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": result})
}

pub fn unreadable(id: &Value, reason: &str) -> Value {
    error(id, PARSE_ERROR, reason)
}

/// For a request that was passed on, and whose answer is lost or withheld.
pub fn failure(id: &Value, is_stateless: bool, reason: &str) -> Value {
    let code = if is_stateless {
        INTERNAL_ERROR
    } else {
        LEGACY_ERROR
    };
    error(id, code, reason)
}

pub fn refusal(request: &Value, reason: &str) -> Value {
    let id = &request["id"];
    if !message::is_stateless(request) {
        error(id, LEGACY_ERROR, reason)
    } else if request["method"] == "tools/call" {
        // A client need not show the model a protocol error.
        let content = [json!({"type": "text", "text": reason})];
        result(
            id,
            &json!({"resultType": "complete", "isError": true, "content": content}),
        )
    } else {
        error(id, INVALID_PARAMS, reason)
    }
}
