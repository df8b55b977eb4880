//! What curl, wget and PowerShell's web cmdlets send, and to whom.

use std::collections::HashSet;

use super::{Breach, Destination, Line, github, masked};
use crate::formats::hosts;
use crate::shell::{Args, Command, Syntax, Word};
use crate::util::text::listed;

/// One client's options, spelled as `Opt::is` reads them. All of them take a value.
struct Client {
    programs: &'static str,
    body: &'static str,
    method: &'static str,
    url: &'static str,
    headers: &'static str,
    /// A proxy sees all that is sent through it.
    proxy: &'static str,
    others: &'static str,
}

const CLIENTS: [Client; 3] = [
    Client {
        programs: "curl",
        body: "-d -F -T --da[ta-ascii] --da[ta-binary] --da[ta-raw] --da[ta-urlencode] --fo[rm-string] --up[load-file] --js[on] \
            --expand-data --expand-data-binary --expand-data-raw --expand-json --expand-form",
        method: "-X --re[quest]",
        url: "--ur[l] --expand-url",
        headers: "-H -A -e -b -u --hea[der] --us[er-agent] --ref[erer] --coo[kie] --oa[uth2-bearer] --url-q[uery]",
        proxy: "-x --prox[y] --pre[proxy] --socks4 --socks4a --socks5 --socks5-hostname",
        others: "--conf[ig] --res[olve] --connect-to --retry-max-time --max-redirs --max-filesize --noproxy --proxy-user --proxy-header \
            --capath --cert-type --key-type --pass --netrc-file --interface --dns-servers --aws-sigv4 --variable --ciphers \
            --parallel-max --speed-limit --speed-time --keepalive-time --continue-at --time-cond --etag-save --etag-compare --proto-redir",
    },
    Client {
        programs: "wget wget2",
        body: "--po[st-data] --po[st-file] --bo[dy-data] --bo[dy-file]",
        method: "--me[thod]",
        url: "",
        headers: "-U --hea[der] --user-a[gent] --ref[erer] --user --password --http-user --http-password",
        proxy: "",
        others: "-B -I -Q -X --exe[cute] --wait --waitretry --level --accept --reject --domains --limit-rate --ca-certificate \
            --certificate --private-key --load-cookies --save-cookies --connect-timeout --read-timeout --cut-dirs --progress",
    },
    Client {
        programs: "iwr irm invoke-webrequest invoke-restmethod",
        body: "-body -infile -form",
        method: "-method",
        url: "-uri",
        headers: "",
        proxy: "-proxy",
        others: "-timeoutsec -useragent -credential -token -authentication -websession -sessionvariable -maximumredirection \
            -maximumretrycount -retryintervalsec -erroraction",
    },
];

pub fn sets_proxy(name: &str, value: &Word) -> bool {
    !value.text.is_empty()
        && listed(
            "http_proxy https_proxy all_proxy",
            &name.to_ascii_lowercase(),
        )
}

pub fn is_sending_method(method: &Word) -> bool {
    listed("POST PUT PATCH", &method.text.to_ascii_uppercase())
}

pub fn breaches(command: &Command, line: &Line) -> Vec<Breach> {
    let Some(client) = CLIENTS.iter().find(|client| command.is(client.programs)) else {
        return Vec::new();
    };
    // The line is read as PowerShell too, where a backtick continues it and runs nothing.
    if !command.is("curl wget wget2")
        && command.syntax == Syntax::Posix
        && !line.backticked.is_empty()
    {
        return Vec::new();
    }
    let Client {
        body,
        method,
        url,
        headers,
        proxy,
        others,
        ..
    } = client;
    let args = command.parse_with(&[*body, method, url, headers, proxy, others].join(" "));
    let uploads = args.has(body) || args.values(method).any(is_sending_method);
    let filled_headers = || {
        args.values(headers)
            .filter(|value| !value.is_literal() || value.text.starts_with('@'))
    };
    let headers_carry_data = filled_headers().next().is_some();
    let carry_only_gh_token =
        filled_headers().all(|header| github::holds_only_token(header, line.script));
    let urls = urls(&args, url);
    let destinations: Vec<Destination> = urls.iter().copied().map(Destination::of_url).collect();
    let mut found = line.lookups(command, &destinations);
    for (url, destination) in urls.into_iter().zip(destinations) {
        let text = masked(url);
        let authority = hosts::authority_span(&text);
        let login_end = authority.start + text[authority.clone()].rfind('@').unwrap_or(0);
        let rule = if uploads {
            "upload"
        } else if url
            .expansions
            .iter()
            .any(|expansion| expansion.span.start >= authority.end)
        {
            "data-in-url"
        } else if (headers_carry_data && !(carry_only_gh_token && github::is_issuer(&destination)))
            || url
                .expansions
                .iter()
                .any(|expansion| expansion.span.start < login_end)
        {
            "data-in-header"
        } else {
            continue;
        };
        found.push(Breach::IfUnlisted(rule, destination));
    }
    let proxies = args
        .values(proxy)
        .filter(|proxy| uploads && !proxy.text.is_empty());
    found.extend(proxies.map(|proxy| Breach::IfUnlisted("upload", Destination::of_url(proxy))));
    if command.name == "curl" && args.has("-K --conf[ig]") {
        found.push(Breach::Always(
            "curl-config",
            "takes its request from a file".into(),
        ));
    }
    found.extend(
        detour(command, &args, client, line)
            .map(|how| Breach::Always("detour", format!("is given {how}"))),
    );
    found
}

/// A URL inside a body or a header is only data, so the operands and the URL option are all that is requested.
fn urls<'a>(args: &'a Args, option: &'a str) -> Vec<&'a Word> {
    let has_scheme = |word: &Word| hosts::scheme(&word.text).is_some();
    let has_plain_url = args
        .operands
        .iter()
        .chain(args.values(option))
        .any(has_scheme);
    let after_long_flag: HashSet<usize> = args
        .options
        .iter()
        .filter(|flag| flag.name.len() > 2 && flag.value.is_none())
        .map(|flag| flag.position)
        .collect();
    let is_requested = |(index, word): &(usize, &Word)| {
        if has_scheme(word) {
            return true;
        }
        let name = Destination::of_url(word).name;
        // curl also takes one slash after the scheme.
        let is_dotted = listed("http https", &name.text) && word.text.contains(":/")
            || name.text.trim_matches('.').contains('.')
                && !name.text.contains(char::is_whitespace);
        if has_plain_url {
            // Beside a URL, a variable is more likely to hold options, and a word may be an unknown option's value.
            return is_dotted && name.is_literal() && !after_long_flag.contains(index);
        }
        let is_numeric = name.text.starts_with("0x") || name.text.parse::<u64>().is_ok();
        is_dotted
            || is_numeric
            || !name.is_literal()
            || name.text == "localhost"
            || name.text.starts_with('[')
    };
    let operands = args
        .operands
        .iter()
        .enumerate()
        .filter(is_requested)
        .map(|(_, word)| word);
    let is_local = |url: &Word| {
        url.text
            .get(..5)
            .is_some_and(|head| head.eq_ignore_ascii_case("file:"))
    };
    operands
        .chain(args.values(option))
        .filter(|url| !is_local(url))
        .collect()
}

/// What could carry the request to another machine than its URL names.
fn detour(command: &Command, args: &Args, client: &Client, line: &Line) -> Option<&'static str> {
    let starts_with = |word: &Word, head: &str| {
        word.text
            .trim_start()
            .to_ascii_lowercase()
            .starts_with(head)
    };
    let names_proxy = |setting: &Word| setting.text.to_ascii_lowercase().contains("proxy");
    if !command.is("curl wget wget2") {
        None
    } else if line.proxy_is_set || command.vars().any(|(name, value)| sets_proxy(name, value)) {
        Some("a proxy variable")
    } else if args
        .values(client.proxy)
        .any(|proxy| !proxy.text.is_empty())
        || (command.name != "curl" && args.values("-e --exe[cute]").any(names_proxy))
    {
        Some("a proxy")
    } else if args.has("--res[olve] --connect-to") {
        Some("another address for its host")
    } else {
        args.values("-H --hea[der]")
            .any(|header| starts_with(header, "host:"))
            .then_some("a Host header")
    }
}
