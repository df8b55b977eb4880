//! Makes sure that a hook answers: a crash or a time-out would let most clients run the call.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::agents::reply::Reply;
use crate::check::BUDGET;

/// Writes the reply and gives the exit code. The first caller wins, and a second waits for the process to end.
pub fn deliver(reply: &Reply) -> u8 {
    static DELIVERED: OnceLock<u8> = OnceLock::new();
    *DELIVERED.get_or_init(|| {
        let _ = std::io::stderr().write_all(reply.stderr.as_bytes());
        let mut stdout = std::io::stdout();
        // A verdict that could not be delivered must not look like silence, which allows.
        stdout
            .write_all(reply.stdout.as_bytes())
            .and_then(|()| stdout.flush())
            .map_or(2, |()| reply.code)
    })
}

/// Runs `work`, and has `fault` answer instead when it fails, panics or runs past the budget.
pub fn guarded(
    work: impl FnOnce() -> Result<Reply>,
    fault: impl Fn(&anyhow::Error) -> Reply + Clone + Send + 'static,
) -> Reply {
    let too_late = fault.clone();
    let give_up = move |cause| {
        let code = deliver(&too_late(&cause));
        #[expect(
            clippy::exit,
            reason = "the thread that would return from main is the one that is stuck"
        )]
        std::process::exit(code.into());
    };
    watch(BUDGET, give_up)
        .and_then(|()| caught(work))
        .unwrap_or_else(|cause| fault(&cause))
}

/// The work stays on the calling thread, whose allocator grows in large steps where a second thread's makes a system
/// call for each page.
fn watch(budget: Duration, give_up: impl FnOnce(anyhow::Error) + Send + 'static) -> Result<()> {
    std::thread::Builder::new().spawn(move || {
        std::thread::sleep(budget);
        give_up(anyhow!(
            "judging took over {} s; make the change smaller",
            budget.as_secs()
        ));
    })?;
    Ok(())
}

/// A panic becomes an error that names its place. Its message is dropped, since that may quote a secret.
fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    static PLACE: Mutex<String> = Mutex::new(String::new());
    std::panic::set_hook(Box::new(|panic| {
        if let (Some(location), Ok(mut place)) = (panic.location(), PLACE.lock()) {
            let file = location
                .file()
                .rsplit_once("/src/")
                .map_or(location.file(), |(_, inside)| inside);
            *place = format!(" at {file}:{}", location.line());
        }
    }));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let place = PLACE.lock().map(|place| place.clone()).unwrap_or_default();
        Err(anyhow!(
            "chock failed inside{place}; please report this with the input that caused it"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_answered_with_its_place_and_without_its_message() {
        let fault = |cause: &anyhow::Error| Reply {
            stderr: cause.to_string(),
            code: 2,
            ..Reply::default()
        };
        let reply = caught(|| panic!("hunter2")).unwrap_or_else(|cause| fault(&cause));
        drop(std::panic::take_hook());
        assert_eq!(reply.code, 2);
        assert!(
            reply.stderr.contains("hook/guard.rs:") && !reply.stderr.contains("hunter2"),
            "{}",
            reply.stderr
        );
    }

    #[test]
    fn the_watchdog_answers_while_the_work_is_stuck() {
        let (sender, answer) = std::sync::mpsc::channel();
        let start = std::time::Instant::now();
        watch(Duration::from_millis(50), move |cause| {
            sender.send(cause.to_string()).unwrap()
        })
        .unwrap();
        assert!(
            answer
                .recv_timeout(Duration::from_secs(20))
                .unwrap()
                .contains("judging took over")
        );
        assert!(start.elapsed() >= Duration::from_millis(50));
    }
}
