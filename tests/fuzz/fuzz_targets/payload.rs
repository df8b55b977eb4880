//! Any bytes as a hook's payload, read and answered as each agent.
#![no_main]

use chock::agents::{AGENTS, Moment, action, payload::Payload, reply};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(payload) = Payload::parse(bytes) else { return };
    let _ = (payload.directory(), payload.session(), payload.call_failed(), payload.call().and_then(|call| action::of(&call)));
    let sender = payload.sender(&AGENTS[bytes.len() % AGENTS.len()]);
    if let Ok(Some(moment)) = payload.moment(sender, Moment::PreTool) {
        reply::render(sender, moment, &payload, chock::plan::Verdict::Ask, "a reason");
    }
});
