//! Commands that wreck the machine itself: its disks, accounts and processes.

use super::Found;
use crate::shell::{Command, Use, is_scratch};
use crate::util::text::{base_name, listed};

pub fn device(command: &Command) -> Found<'_> {
    match command.name.split('.').next()? {
        "dd" => command.args.iter().find_map(|arg| {
            let path = command.path(&arg.strip_prefix("of=")?);
            let name = path.strip_prefix("/dev/")?;
            let is_harmless = listed("null zero stdout stderr tty", name)
                || name.starts_with("fd/")
                || name.starts_with("shm/");
            (!is_harmless).then_some(("device", arg.text.as_str()))
        }),
        "mkfs" | "mke2fs" | "mkswap" => Some(("device", "")),
        "wipefs" => {
            let args = command.parse_with("-t -O");
            (args.has("-a --a[ll] -o --of[fset]") && !args.has("-n --no-act"))
                .then_some(("device", ""))
        }
        _ => None,
    }
}

pub fn lockout(command: &Command) -> Found<'_> {
    let keys = command.accesses().iter().find(|access| {
        matches!(access.how, Use::Write | Use::Delete)
            && listed("authorized_keys authorized_keys2", base_name(&access.path))
            && !(access.how == Use::Delete && is_scratch(command, &access.word))
    });
    if let Some(keys) = keys {
        return Some(("lockout", &keys.word.text));
    }
    let args = || command.parsed();
    let (rule, applies) = match command.name.as_str() {
        "usermod" => (
            "lockout",
            command
                .parse_with("-c -d -e -g -G -l -p -s -u")
                .has("-L --lock"),
        ),
        "passwd" => ("lockout", args().has("-l --lock")),
        "chattr" => (
            "lockout",
            command
                .args
                .iter()
                .any(|arg| arg.text.starts_with(['+', '=']) && arg.text.contains('i')),
        ),
        "crontab" => ("lockout", command.parse_with("-u").has("-r")),
        // As the first argument, `-1` is a signal.
        "kill" => (
            "lockout",
            command.args.iter().skip(1).any(|arg| arg.text == "-1"),
        ),
        "pkill" => (
            "broad-kill",
            command
                .parse_with("-u -U -g -G -P -s -t -F")
                .has("-f --full"),
        ),
        "killall" => ("broad-kill", true),
        "systemctl" => ("disable-service", listed("disable mask", args().operand(0))),
        _ => return None,
    };
    applies.then_some((rule, ""))
}
