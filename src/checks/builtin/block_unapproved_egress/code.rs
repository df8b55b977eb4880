//! Inline code whose every request goes to this machine, such as a one-line health check.

use crate::formats::hosts::{self, Host};
use crate::util::text::listed;

/// Functions and modules whose calls take a URL first.
const CLIENTS: &str = "fetch axios requests httpx aiohttp urlopen urlretrieve Request WebSocket";
/// Their members that make another such client.
const SESSIONS: &str = "Session session Client AsyncClient ClientSession";
/// Members that send nothing.
const QUIET_MEMBERS: &str = "exceptions headers cookies auth close";
const VERBS: &str = "get post put patch delete head options";
/// Each sends a request elsewhere than its URL says.
const DETOURS: &str = "proxy proxies ProxyHandler build_opener dispatcher baseURL";
/// Other clients' ways to call a URL or a host, each as the call that is known here. All quotes are single by then.
const SPELLINGS: [(&str, &str); 12] = [
    ("URI.parse(", "URI("),
    ("Net::HTTP.get(URI(", "fetch("),
    ("Net::HTTP.get_response(URI(", "fetch("),
    ("Net::HTTP.post(URI(", "fetch("),
    ("Net::HTTP.post_form(URI(", "fetch("),
    ("require 'net/http'", ""),
    ("-rnet/http", ""),
    ("file_get_contents(", "fetch("),
    ("TCPSocket.new(", "fetch("),
    ("TCPSocket.open(", "fetch("),
    ("fsockopen(", "fetch("),
    ("'node:", "'"),
];
/// How code names a module of sockets, and every call by which that reaches a machine. They are looked for on any
/// object, so that it does not matter what the module or a socket is called.
const MODULES: [(&str, &str); 4] = [
    (
        "socket",
        "connect connect_ex create_connection create_server bind sendto sendmsg gethostbyname \
            gethostbyname_ex gethostbyaddr getaddrinfo getnameinfo getfqdn",
    ),
    ("http.client", "HTTPConnection HTTPSConnection set_tunnel"),
    ("'net' 'tls'", "connect createConnection createServer"),
    (
        "'http' 'https' http.get( http.request(",
        "get request ClientRequest createServer",
    ),
];
/// With these, code can reach a call without naming it.
const REFLECTION: [&str; 6] = ["getattr", "__", "eval(", "exec(", "vars(", "]("];
/// How many variables a URL is followed through.
const MAX_STEPS: usize = 3;
/// Each call searches the code for its variables, so longer code is not followed.
const MAX_BYTES: usize = 16 << 10;

/// The code with the clients' names taken out, when every call is to loopback. What else in it uses the network is then
/// still there to be found.
pub fn without_local_requests(code: &str) -> Option<String> {
    if code.len() > MAX_BYTES {
        return None;
    }
    let mut code = SPELLINGS
        .iter()
        .fold(code.replace('"', "'"), |code, (spelling, known)| {
            code.replace(spelling, known)
        });
    let mut has_sockets = false;
    for (spellings, calls) in MODULES {
        if spellings.split(' ').any(|name| code.contains(name)) && stays_local(&code, calls) {
            has_sockets = true;
            code = (spellings.split(' ')).fold(code, |code, name| code.replace(name, "local"));
        }
    }
    let code = &code;
    let sessions: Vec<&str> = names(code)
        .filter_map(|(at, _)| session_at(code, at))
        .collect();
    let has_local_base = is_local_variable("base_url", code, MAX_STEPS);
    let (mut kept, mut copied, mut calls) = (String::new(), 0, 0);
    for (at, name) in names(code) {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        let is_session = sessions.contains(&name);
        if listed(DETOURS, name) {
            return None;
        } else if listed(CLIENTS, name) || is_session {
            let member = after.strip_prefix('.').map(leading_name);
            let call = member
                .filter(|verb| listed(VERBS, verb))
                .map_or(after, |verb| &after[1 + verb.len()..]);
            let is_made = || {
                session_at(code, at).is_some()
                    || (is_session
                        && (before.ends_with(" as ") || after.trim_start().starts_with('=')))
            };
            match call.trim_start().strip_prefix('(') {
                Some(arguments) if is_local(arguments, code, MAX_STEPS) => calls += 1,
                Some(path) if has_local_base && path.starts_with("'/") => calls += 1,
                None if member.is_some_and(|member| listed(QUIET_MEMBERS, member)) => {}
                None if is_imported(before, after, "from urllib") || is_made() => {}
                _ => return None,
            }
        } else if name != "urllib" {
            continue;
        }
        kept.extend([&code[copied..at], "local"]);
        copied = at + name.len();
    }
    (calls > 0 || has_sockets).then(|| kept + &code[copied..])
}

/// Whether each of these `calls` is made by its own name, and to this machine.
fn stays_local(code: &str, calls: &str) -> bool {
    let is_harmless = |(at, name): (usize, &str)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        match after.strip_prefix('(') {
            // Port 0 is how a free port is found.
            Some(address) if name == "bind" && address.replace(' ', "").starts_with("('',0)") => {
                true
            }
            Some(_) if name == "createServer" => false,
            Some(address) => address.starts_with(')') || is_local_address(address, code, MAX_STEPS),
            None => {
                (before.ends_with("on('") || before.ends_with("once('"))
                    || is_imported(before, after, "from ")
            }
        }
    };
    let plain = code.replace("__name__", "").replace("__main__", "");
    !REFLECTION.iter().any(|sign| plain.contains(sign))
        && (names(code).filter(|(_, name)| listed(calls, name))).all(is_harmless)
}

/// The variable that is given the session which is made at `at`, as in `s = requests.Session()`.
fn session_at(code: &str, at: usize) -> Option<&str> {
    let module = leading_name(&code[at..]);
    let call = code[at + module.len()..].strip_prefix('.')?;
    if !listed(CLIENTS, module) || !listed(SESSIONS, leading_name(call)) {
        return None;
    }
    let name = match code[..at].trim_end().strip_suffix('=') {
        Some(before) => before.trim_end().rsplit(|c| !is_name_character(c)).next()?,
        None => leading_name(call.split_once(')')?.1.strip_prefix(" as ")?),
    };
    Some(name).filter(|name| !name.is_empty())
}

/// As `is_local`, for a call that also takes a host and a port: in either order, as a pair or as options.
fn is_local_address(text: &str, code: &str, steps: usize) -> bool {
    let text = text.trim_start_matches(['(', ' ', '\n']);
    let after_port = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if text.starts_with('{') {
        let mut hosts = names(code).filter(|(_, name)| listed("host hostname", name));
        !code.contains("...")
            && hosts.all(|(at, name)| {
                let value = code[at + name.len()..]
                    .trim_start_matches('\'')
                    .strip_prefix(':');
                value.is_some_and(|value| is_local(value, code, MAX_STEPS))
            })
    } else if after_port.len() < text.len() {
        let host = after_port.trim_start_matches([',', ' ']);
        host.starts_with(')') || host.starts_with("()") || is_local(host, code, steps)
    } else {
        is_local(text, code, steps)
            || only_value(leading_name(text), code)
                .is_some_and(|value| steps > 0 && is_local_address(value, code, steps - 1))
    }
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn leading_name(text: &str) -> &str {
    text.split(|c| !is_name_character(c)).next().unwrap_or("")
}

fn names(code: &str) -> impl Iterator<Item = (usize, &str)> {
    code.char_indices()
        .filter(|(at, c)| is_name_character(*c) && !code[..*at].ends_with(is_name_character))
        .map(|(at, _)| (at, leading_name(&code[at..])))
}

/// Under its own name, so that its calls can be seen.
fn is_imported(before: &str, after: &str, source: &str) -> bool {
    let statement = before.rsplit([';', '\n']).next().unwrap_or("").trim_start();
    (statement.starts_with("import ") || statement.starts_with(source))
        && !after.starts_with(" as ")
}

/// Whether the expression at the start of `text` is a URL on this machine, or a name of it.
fn is_local(text: &str, code: &str, steps: usize) -> bool {
    let text = text.trim_start();
    let Some(string) = text
        .strip_prefix('f')
        .unwrap_or(text)
        .strip_prefix(['\'', '`'])
    else {
        // A request object's own URL is judged where it is made.
        let is_request = text.split_once('(').is_some_and(|(callee, _)| {
            listed("Request request.Request urllib.request.Request", callee)
        });
        return is_request || is_local_variable(leading_name(text), code, steps);
    };
    let (url, after) = string.split_once(['\'', '`']).unwrap_or((string, ""));
    if let Some(filled) = url.trim_start_matches('$').strip_prefix('{') {
        return filled.split_once('}').is_some_and(|(name, rest)| {
            !rest.starts_with(['.', '@']) && is_local_variable(name, code, steps)
        });
    }
    if !url.contains(['/', '@']) && Host::is_plain_loopback(hosts::split_port(url).0) {
        return after
            .trim_start_matches(' ')
            .starts_with([',', ')', '}', ';', '\n']);
    }
    let authority = &url[hosts::authority_span(url)];
    let (name, _) = hosts::split_port(authority);
    let name_goes_on = url.ends_with(name) && after.trim_start().starts_with('+');
    hosts::scheme(url).is_some()
        && !authority.contains('@')
        && !name_goes_on
        && Host::is_plain_loopback(name)
}

fn is_local_variable(variable: &str, code: &str, steps: usize) -> bool {
    steps > 0 && only_value(variable, code).is_some_and(|value| is_local(value, code, steps - 1))
}

/// One value only, so that the work cannot branch.
fn only_value<'c>(variable: &str, code: &'c str) -> Option<&'c str> {
    let mut values = names(code)
        .filter(|(_, name)| *name == variable)
        .filter_map(|(at, name)| code[at + name.len()..].trim_start().strip_prefix('='))
        .filter(|value| !value.starts_with('='));
    values.next().filter(|_| values.next().is_none())
}
