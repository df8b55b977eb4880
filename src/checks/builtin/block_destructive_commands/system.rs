//! Commands that wreck the machine itself: its disks, accounts and services.

use std::path::Path;

use super::Found;
use crate::shell::{Command, Use, Word, is_scratch};
use crate::util::paths;
use crate::util::text::{base_name, listed};

/// Devices that hold nothing.
const STREAMS: &str = "null zero full random urandom stdin stdout stderr tty console kmsg";
/// How the names of disks, partitions and volumes start.
const DISKS: [&str; 13] = [
    "sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "loop",
    "nbd",
];

fn is_stream(name: &str) -> bool {
    listed(STREAMS, name) || name.starts_with("fd/") || name.starts_with("shm/")
}

/// A file that holds a file system. A name outside the repository may be a link to a device, unless it ends like an image.
fn is_image(command: &Command, word: &Word) -> bool {
    let path = command.path(word);
    let ends_like_one = path
        .rsplit_once('.')
        .is_some_and(|(_, ending)| listed("img raw iso qcow2 ext2 ext3 ext4 bin", ending));
    let is_ours =
        paths::below(&command.origin().root, &path).is_some() || is_scratch(command, word);
    !path.starts_with("/dev/")
        && (ends_like_one || (is_ours && word.is_literal() && !word.text.is_empty()))
        && !paths::resolve_links(Path::new(&path)).starts_with("/dev")
}

pub fn device(command: &Command) -> Found<'_> {
    let on_device = |value_options: &str| {
        let operands = command.parse_with(value_options).operands;
        let is_target = |word: &&Word| word.text.parse::<u64>().is_err();
        let is_harmless = operands
            .iter()
            .filter(is_target)
            .all(|word| is_image(command, word))
            && !operands.is_empty();
        (!is_harmless && !command.is_rehearsal() && !command.parsed().has("-V"))
            .then_some(("device", ""))
    };
    match command.name.split('.').next()? {
        "dd" => command.args.iter().find_map(|arg| {
            let path = command.path(&arg.strip_prefix("of=")?);
            (!is_stream(path.strip_prefix("/dev/")?)).then_some(("device", arg.text.as_str()))
        }),
        "mkfs" | "mke2fs" | "mkswap" | "mkdosfs" | "mkntfs" | "blkdiscard" => {
            on_device("-t -L -d -O -E -U")
        }
        "wipefs" if command.parse_with("-t -O").has("-a --a[ll] -o --of[fset]") => {
            on_device("-t -O -o")
        }
        _ => {
            let is_disk = |path: &str| {
                path.strip_prefix("/dev/")
                    .is_some_and(|name| DISKS.iter().any(|disk| name.starts_with(disk)))
            };
            let written = command
                .accesses()
                .iter()
                .find(|access| access.fills() && is_disk(&access.path))?;
            Some(("device", &written.word.text))
        }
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
        "systemctl" => ("disable-service", listed("disable mask", args().operand(0))),
        _ => return None,
    };
    (applies && !command.is_rehearsal()).then_some((rule, ""))
}
