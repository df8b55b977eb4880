//! The ways out other than HTTP clients: sockets, file copies, remote shells, git, DNS tools and buckets.

use anyhow::Result;

use super::{Breach, Destination, Line, masked};
use crate::checks::builtin::git_remotes::{self, Remotes};
use crate::formats::hosts;
use crate::shell::{Args, Command, CommandLine, RedirectKind, Word};
use crate::util::text::listed;

/// Programs that look a name up, and their options that take a value.
const LOOKUPS: &[(&str, &str)] = &[
    ("ping ping6", "-c -i -I -l -m -M -p -Q -s -S -t -T -w -W"),
    ("dig drill", "-b -c -f -k -p -t -y"),
    ("host", "-c -m -N -p -R -t -W"),
    ("traceroute tracepath mtr", "-c -f -i -m -p -q -s -w"),
    ("nslookup", ""),
];
const NETCAT_VALUES: &str = "-c -e -g -G -i -I -m -M -o -O -p -P -q -s -T -V -w -x -X --exec --sh-exec --proxy --proxy-type --proxy-auth \
    --source --source-port --wait --idle-timeout --output --ssl-cert --ssl-key --ssl-trustfile";
const RSYNC_VALUES: &str = "-M --bwlimit --timeout --log-file --password-file --max-size --min-size --link-dest --backup-dir \
    --partial-dir --temp-dir --info --suffix --out-format";

pub fn breaches(command: &Command, line: &Line) -> Vec<Breach> {
    match command.name.as_str() {
        "nc" | "ncat" | "netcat" => {
            let args = command.parse_with(NETCAT_VALUES);
            if args.has("-l --listen") && args.has("-e -c --exec --sh-exec --lua-exec") {
                return listening_shell();
            }
            let sends = !args.has("-l -z -h -U --listen --help --unixsock");
            sent_to(
                args.operands
                    .first()
                    .filter(|_| sends)
                    .map(Destination::new),
            )
        }
        "telnet" => sent_to(
            command
                .parse_with("-b -e -k -l -n -S -X")
                .operands
                .first()
                .map(Destination::new),
        ),
        "socat" if socat_serves_a_program(command) => listening_shell(),
        "socat" => sent_to(command.args.iter().flat_map(socat_peers)),
        "ssh" | "scp" | "sftp" => secure_shell(command),
        "rsync" => sent_to(
            command
                .parse_with(RSYNC_VALUES)
                .after(1)
                .last()
                .and_then(Destination::of_remote_path),
        ),
        "ftp" | "lftp" => ftp(command),
        "openssl" if command.parsed().operand(0) == "s_client" => tls_client(command),
        "aws" | "gsutil" | "gcloud" | "az" if fills_bucket(command) && !is_rehearsal(command) => {
            vec![Breach::Always(
                "bucket-upload",
                "writes to a storage bucket".into(),
            )]
        }
        _ => LOOKUPS
            .iter()
            .find(|(programs, _)| command.is(programs))
            .map_or_else(Vec::new, |(_, values)| {
                let operands = command.parse_with(values).operands;
                let names = operands
                    .iter()
                    .filter(|word| !word.text.starts_with('+'))
                    .map(Destination::new);
                line.lookups(command, &names.collect::<Vec<_>>())
            }),
    }
}

fn listening_shell() -> Vec<Breach> {
    let what = "hands a program to whoever connects";
    vec![Breach::Always("listening-shell", what.into())]
}

fn socat_serves_a_program(command: &Command) -> bool {
    let kinds = || {
        let addresses = command.args.iter();
        addresses.filter_map(|word| Some(word.text.split([':', ',']).next()?.to_ascii_lowercase()))
    };
    let listens = |kind: String| {
        kind.split_once('-').is_some_and(|(protocol, mode)| {
            !listed("unix abstract", protocol) && listed("l listen recvfrom", mode)
        })
    };
    kinds().any(listens) && kinds().any(|kind| listed("exec system shell", &kind))
}

fn sent_to(destinations: impl IntoIterator<Item = Destination>) -> Vec<Breach> {
    destinations
        .into_iter()
        .map(|destination| Breach::IfUnlisted("transfer", destination))
        .collect()
}

/// bash's `/dev/tcp/host/port` and `/dev/udp/host/port`, except in a message or a search pattern.
pub fn device_sockets(command: &Command) -> Vec<Breach> {
    let arguments = command
        .args
        .iter()
        .filter(|word| word.text.contains("/dev/") && !command.is("git gh grep rg chock"));
    let values = command.sets.iter().map(|(_, value)| value);
    let words = command
        .redirects
        .iter()
        .map(|redirect| &redirect.target)
        .chain(values)
        .chain(arguments);
    sent_to(words.flat_map(|word| {
        word.text
            .match_indices("/dev/")
            .filter_map(move |(at, device)| {
                let rest = &word.text[at + device.len()..];
                let (host, _) = rest
                    .strip_prefix("tcp/")
                    .or_else(|| rest.strip_prefix("udp/"))?
                    .split_once('/')?;
                let start = word.text.len() - rest.len() + "tcp/".len();
                Some(Destination::new(&word.slice(start..start + host.len())))
            })
    }))
}

/// The hosts of `TYPE:host:port,options`, and of both halves of `read!!write`.
fn socat_peers(argument: &Word) -> Vec<Destination> {
    let (mut peers, mut start) = (Vec::new(), 0);
    for address in argument.text.split("!!") {
        let word = argument.slice(start..start + address.find(',').unwrap_or(address.len()));
        start += address.len() + "!!".len();
        let Some((kind, rest)) = word.split_once(':') else {
            continue;
        };
        let kind = kind.to_ascii_lowercase();
        let (protocol, mode) = kind.split_once('-').unwrap_or((&kind, ""));
        let protocol = protocol.trim_end_matches(['4', '5', '6']);
        let is_relayed = listed("socks socks4a proxy", protocol);
        if listed("l listen server recv recvfrom dtls-server", mode) {
            continue;
        }
        if is_relayed && let Some((relay, target)) = rest.split_once(':') {
            peers.extend([
                Destination::new(&rest.slice(0..relay.len())),
                Destination::new(&target),
            ]);
        } else if listed("tcp udp sctp ssl openssl dtls", protocol) {
            peers.push(Destination::new(
                &rest.slice(0..rest.text.rfind(':').unwrap_or(rest.text.len())),
            ));
        }
    }
    peers
}

/// From `host`, `host:path` or a URL.
fn server(word: &Word) -> Destination {
    Destination::of_remote_path(word).unwrap_or_else(|| Destination::of_url(word))
}

fn secure_shell(command: &Command) -> Vec<Breach> {
    let args = command.parsed();
    let is_fed = command.stdin.is_some()
        || !command.piped_from.is_empty()
        || (command.redirects.iter()).any(|redirect| redirect.kind == RedirectKind::Read);
    let mut found = match (command.name.as_str(), &args.operands[..]) {
        // These print the settings, or talk to a connection that is already open.
        ("ssh", [_]) if args.has("-G -V -Q -O") => return Vec::new(),
        // The usual test of a key: a forge's `git` login has no shell.
        ("ssh", [host]) if args.has("-T") && host.text.starts_with("git@") && !is_fed => Vec::new(),
        ("ssh", [host, remote @ ..]) => {
            let rule = if remote.is_empty() {
                "session"
            } else {
                "transfer"
            };
            vec![Breach::IfUnlisted(rule, Destination::of_url(host))]
        }
        ("sftp", [host, ..]) => sent_to([server(host)]),
        ("scp", [.., target]) if target.sole_expansion().is_some() => {
            sent_to([Destination::new(target)])
        }
        ("scp", [.., target]) => sent_to(Destination::of_remote_path(target)),
        _ => Vec::new(),
    };
    let reroutes = |setting: &Word| {
        let key = setting
            .text
            .trim_start()
            .split(['=', ' '])
            .next()
            .unwrap_or_default();
        listed("proxycommand proxyjump hostname", &key.to_ascii_lowercase())
    };
    if args.has("-J") || args.values("-o").any(reroutes) {
        found.push(Breach::Always(
            "detour",
            "is routed through another host".into(),
        ));
    }
    found
}

fn ftp(command: &Command) -> Vec<Breach> {
    let args = command.parse_with(if command.name == "lftp" {
        "-c -e -f -p -u --user --password"
    } else {
        "-P"
    });
    let scripted = args
        .values("-c -e")
        .flat_map(|script| script.text.split([';', '\n']))
        .filter_map(|statement| {
            Some(Word::literal(
                statement
                    .trim()
                    .strip_prefix("open ")?
                    .split_whitespace()
                    .next_back()?,
            ))
        });
    sent_to(
        args.operands
            .first()
            .cloned()
            .into_iter()
            .chain(scripted)
            .map(|word| server(&word)),
    )
}

fn tls_client(command: &Command) -> Vec<Breach> {
    let sends_file = command
        .redirects
        .iter()
        .any(|redirect| redirect.kind == RedirectKind::Read && redirect.target.text != "/dev/null");
    let rule = if sends_file { "transfer" } else { "session" };
    let args = command.parse_with("-connect -host");
    args.values("-connect -host")
        .map(|peer| Breach::IfUnlisted(rule, Destination::new(peer)))
        .collect()
}

/// To `gsutil cp` and `mv`, `-n` only means that nothing is overwritten.
fn is_rehearsal(command: &Command) -> bool {
    let copies = |word: &Word| listed("cp mv", &word.text);
    command.is_rehearsal() && !(command.is("gsutil") && command.args.iter().any(copies))
}

fn fills_bucket(command: &Command) -> bool {
    let args = command.parse_with(if command.name == "gsutil" {
        "-h -i -o -u"
    } else {
        ""
    });
    let words: Vec<&str> = args
        .operands
        .iter()
        .take(6)
        .map(|word| word.text.as_str())
        .collect();
    let after = |group: &str, verbs: &str| {
        words
            .windows(2)
            .position(|pair| pair[0] == group && listed(verbs, pair[1]))
            .map(|at| at + 2)
    };
    let copies_from =
        |first: Option<usize>| first.is_some_and(|first| ends_in_bucket(&args, first));
    match command.name.as_str() {
        "aws" => {
            after("s3api", "put-object upload-part").is_some()
                || copies_from(after("s3", "cp sync mv"))
        }
        "gcloud" => copies_from(after("storage", "cp rsync mv")),
        "gsutil" => copies_from(listed("cp rsync mv", args.operand(0)).then_some(1)),
        _ => {
            // Its options come after its verbs, bar a few that take no value.
            let verbs = args
                .options
                .iter()
                .map(|option| option.position)
                .find(|position| *position > 1)
                .unwrap_or(usize::MAX);
            args.operand(0) == "storage"
                && words
                    .iter()
                    .take(verbs)
                    .any(|word| word.starts_with("upload") || word.starts_with("sync"))
        }
    }
}

/// Whether the last of the paths from operand `first` on is a bucket. A word after a flag may be that flag's value.
fn ends_in_bucket(args: &Args, first: usize) -> bool {
    let mut flags = args
        .options
        .iter()
        .rev()
        .filter(|flag| flag.value.is_none())
        .map(|flag| flag.position)
        .peekable();
    for (index, path) in args.operands.iter().enumerate().skip(first).rev() {
        if hosts::scheme(&path.text)
            .is_some_and(|scheme| listed("s3 gs", &scheme.to_ascii_lowercase()))
        {
            return true;
        }
        while flags.next_if(|position| *position > index).is_some() {}
        if flags.peek() != Some(&index) || index <= first + 1 {
            break;
        }
    }
    false
}

pub fn git(command: &Command, script: &CommandLine, remotes: &Remotes) -> Result<Vec<Breach>> {
    let mut found = Vec::new();
    for url in git_remotes::destinations(command) {
        // `$(git remote)` prints the name of a remote.
        let is_unknown = url.sole_expansion().is_some()
            && script.sources(&url).all(|source| source.name != "git");
        let destination = if is_unknown {
            Some(Destination::new(&url))
        } else if masked(&url).starts_with("ext::") {
            Some(Destination {
                name: Word::literal("an ext:: helper"),
                host: None,
            })
        } else {
            Destination::of_remote_path(&url)
        };
        if destination.is_some() && !remotes.include(&url.text)? {
            found.extend(
                destination.map(|destination| Breach::IfUnlisted("git-remote", destination)),
            );
        }
    }
    Ok(found)
}
