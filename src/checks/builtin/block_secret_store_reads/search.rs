//! A search, by an agent's tool or by grep and its kin, and whether its output would hold a secret.

use std::ops::Range;
use std::rc::Rc;

use regex::RegexBuilder;

use crate::model::Search;
use crate::secrets::held;
use crate::shell::{Args, Command, Word, parse_options};
use crate::util::globs::Glob;
use crate::util::paths;
use crate::util::text::{base_name, listed};

pub const SEARCHERS: &str = "grep egrep fgrep zgrep rg ag ack";
const VALUE_OPTIONS: &str =
    "-A -B -C -g -t --after-context --before-context --context --include --exclude --glob --type";
/// What tools keep beside their logins, and is no secret.
const PLAIN_SETTINGS: &str = "current-context currentContext server namespace cluster name region output credsStore \
    credHelpers git_protocol project_id client_email";
/// The endings of ripgrep's file types, where they are more than the type's name.
const TYPES: [(&str, &str); 15] = [
    ("all", "*"),
    ("c", "c h"),
    ("config", "cfg conf config ini"),
    ("cpp", "cpp cc cxx h hh hpp"),
    ("csharp", "cs"),
    ("java", "java jsp properties"),
    ("js", "js jsx cjs mjs vue"),
    ("md markdown", "md markdown mdx"),
    ("py python", "py pyi"),
    ("rust", "rs"),
    ("ruby", "rb rake gemspec"),
    ("sh", "sh bash zsh env"),
    ("tf", "tf tfvars tfvars.json"),
    ("yaml", "yaml yml"),
    ("ts typescript", "ts tsx cts mts"),
];

#[derive(Clone, Default)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "independent options of a search"
)]
pub struct Query {
    /// A regular expression, which may not compile.
    pattern: String,
    pub inverts: bool,
    only_matching: bool,
    /// It may show a value without its name.
    pub may_cut_lines: bool,
    spans_lines: bool,
    /// How many lines before and after a match are shown too.
    context: (usize, usize),
    /// How many fields, each ended by a colon, are sure to stand before a line.
    pub labels: usize,
    /// As in ripgrep: the last that matches decides, and one with a `!` leaves a file or folder out.
    globs: Vec<String>,
    types: Vec<String>,
    excluded_names: Vec<String>,
    /// Where a glob with a `/` starts, when that is not the searched folder.
    dir: Option<Rc<str>>,
    skips_hidden: bool,
    pub skips_ignored: bool,
}

/// In grep's basic syntax these characters are operators only after a backslash.
pub(super) fn from_basic(pattern: &str) -> String {
    let (mut extended, mut is_escaped) = (String::new(), false);
    for c in pattern.chars() {
        if c != '\\' || is_escaped {
            extended.extend((is_escaped != "(){}|+?".contains(c)).then_some('\\'));
            extended.push(c);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    extended
}

pub(super) fn is_plain_setting(name: &str) -> bool {
    listed(PLAIN_SETTINGS, name)
}

/// Nothing unless the command is a search.
pub(super) fn arguments(command: &Command) -> Option<Args> {
    if command.is("git") && command.parsed().operand(0) == "grep" {
        let verb = command.args.iter().position(|word| word.text == "grep")?;
        return Some(parse_options("grep", &command.args[verb + 1..], "", false));
    }
    command
        .is(SEARCHERS)
        .then(|| command.parse_with(VALUE_OPTIONS))
}

pub(super) fn files(args: &Args) -> &[Word] {
    args.after(usize::from(!args.has("-e --regexp -f --file")))
}

/// Whether a search gives only names, counts or a status.
pub fn is_quiet(command: &Command) -> bool {
    let args = command.parsed();
    // To ripgrep `-L` means following links.
    args.has("-q -c -l --quiet --silent --count --name-only --files-with-matches --files-without-match --files")
        || (args.has("-L") && !command.is("rg"))
}

/// Whether a glob of ripgrep's is about this file or folder, given by its path from where globs start.
fn is_about(glob: &str, path: &str, is_folder: bool) -> bool {
    let whole = glob.trim_end_matches('/');
    let options = glob::MatchOptions {
        require_literal_separator: true,
        ..glob::MatchOptions::new()
    };
    (is_folder || whole == glob)
        && if whole.contains('/') {
            glob::Pattern::new(whole.trim_start_matches('/'))
                .is_ok_and(|pattern| pattern.matches_with(path, options))
        } else {
            Glob::matches_once(whole, base_name(path))
        }
}

impl Query {
    pub fn of_tool(search: &Search) -> Self {
        Self {
            pattern: search.pattern.clone(),
            spans_lines: search.spans_lines,
            context: search.context,
            globs: search.globs.clone(),
            types: search.types.clone(),
            // They are built on ripgrep, where a glob overrides the ignore files.
            skips_ignored: search.globs.iter().all(|glob| glob.starts_with('!')),
            ..Self::default()
        }
    }

    /// The lines that a sed or awk script picks, or leaves.
    pub(super) fn of_script(pattern: &str, inverts: bool, may_cut_lines: bool) -> Self {
        Self {
            pattern: pattern.to_owned(),
            inverts,
            may_cut_lines,
            ..Self::default()
        }
    }

    /// Nothing when the line does not show the pattern.
    pub fn of_command(command: &Command) -> Option<Self> {
        let args = arguments(command)?;
        let given: Vec<_> = args.values("-e --regexp").collect();
        let files = files(&args);
        let patterns = if given.is_empty() {
            vec![args.operands.first()?]
        } else {
            given
        };
        if args.has("-f --file -z --null-data --passthru")
            || patterns.iter().any(|word| !word.is_literal())
        {
            return None;
        }
        let is_grep = !command.is("rg ag ack");
        let spelt = patterns
            .iter()
            .flat_map(|word| word.text.split('\n'))
            .map(|pattern| {
                if command.is("fgrep") || args.has("-F --fixed-strings") {
                    regex::escape(pattern)
                } else if is_grep
                    && !command.is("egrep")
                    && !args.has("-E -P --extended-regexp --perl-regexp")
                {
                    from_basic(pattern)
                } else {
                    // What is looked at is taken as matched, which can only show more.
                    let plain = pattern.replace("(?==)", "=").replace("\\K", "");
                    let behind = plain.strip_prefix("(?<=").map(|rest| format!("({rest}"));
                    behind.unwrap_or(plain)
                }
            });
        let case = if args.has("-i -S --ignore-case --smart-case") {
            "(?i)"
        } else {
            ""
        };
        let texts = |options| args.values(options).map(|word| word.text.clone());
        let globs: Vec<String> = (texts("-g --glob --include"))
            .flat_map(|glob| Search::globs_in(&glob))
            .chain(texts("--exclude-dir").map(|name| format!("!{name}/")))
            .collect();
        let types: Vec<String> = texts("-t --type").collect();
        let unrestricted = args
            .options
            .iter()
            .filter(|option| option.is("-u --unrestricted"))
            .count();
        let is_choosy = command.is("rg ag") && globs.iter().all(|glob| glob.starts_with('!'));
        let lines = |options| {
            let counts = texts(options).map(|lines| lines.parse().unwrap_or(usize::MAX));
            counts.max().unwrap_or_default()
        };
        // grep also takes `-2` for `-C 2`.
        let is_count = |word: &&Word| word.text.starts_with('-');
        let short = (command.args.iter().filter(is_count))
            .find_map(|word| word.text[1..].parse::<usize>().ok());
        let around = lines("-C --context").max(short.unwrap_or_default());
        let context = (
            lines("-B --before-context").max(around),
            lines("-A --after-context").max(around),
        );
        let is_of_folder = (args.has("-r -R --recursive") || !is_grep)
            && command.piped_from.is_empty()
            && files.iter().all(|file| file.text.ends_with(['.', '/']));
        let names_files = (args.has("-H --with-filename") || files.len() > 1 || is_of_folder)
            && !args.has("-h -I --no-filename --heading");
        let labels = usize::from(names_files) + usize::from(args.has("-n --line-number"));
        Some(Self {
            pattern: case.to_owned() + &spelt.collect::<Vec<_>>().join("|"),
            inverts: args.has("-v --invert-match"),
            only_matching: args.has("-o --only-matching"),
            may_cut_lines: patterns
                .iter()
                .any(|it| it.text.contains("\\K") || it.text.starts_with("(?<")),
            spans_lines: !is_grep && args.has("-U --multiline"),
            context,
            labels: if context == (0, 0) { labels } else { 0 },
            skips_hidden: is_choosy
                && types.is_empty()
                && unrestricted < 2
                && !args.has("--hidden -."),
            skips_ignored: (is_choosy
                && unrestricted == 0
                && !args.has("--no-ignore --no-ignore-vcs"))
                || (args.has("--untracked --exclude-standard")
                    && !args.has("--no-exclude-standard")),
            globs,
            types,
            excluded_names: texts("--exclude").collect(),
            dir: command.dir.clone(),
        })
    }

    /// Whether a search of the folder `top` looks into this file below it.
    pub fn takes(&self, top: &str, file: &str) -> bool {
        let (name, below) = (base_name(file), paths::below(top, file).unwrap_or(file));
        let from_start = paths::below(self.dir.as_deref().unwrap_or(top), file).unwrap_or(file);
        let is_wanted = |path: &str, is_folder| {
            let mut globs = self.globs.iter();
            let last = globs.rfind(|glob| is_about(glob.trim_start_matches('!'), path, is_folder));
            last.map(|glob| !glob.starts_with('!'))
        };
        let mut folders = (from_start.rmatch_indices('/'))
            .take(below.matches('/').count())
            .map(|(end, _)| &from_start[..end]);
        let is_of_type = |kind: &String| {
            let row = TYPES.iter().find(|(kinds, _)| listed(kinds, kind));
            let mut endings = row.map_or(kind.as_str(), |(_, endings)| endings).split(' ');
            endings.any(|ending| ending == "*" || name.ends_with(&format!(".{ending}")))
        };
        let by_default = || {
            self.globs.iter().all(|glob| glob.starts_with('!'))
                && (self.types.is_empty() || self.types.iter().any(is_of_type))
                && !(self.skips_hidden && below.split('/').any(|part| part.starts_with('.')))
        };
        is_wanted(from_start, false).unwrap_or_else(by_default)
            && folders.all(|folder| is_wanted(folder, true) != Some(false))
            && !(self.excluded_names.iter()).any(|glob| Glob::matches_once(base_name(glob), name))
    }

    pub fn shows_any(&self, text: &str, secrets: &[Range<usize>]) -> bool {
        let compiled = |is_unicode| {
            let mut builder = RegexBuilder::new(&self.pattern);
            builder.multi_line(true).dot_matches_new_line(true);
            builder.unicode(is_unicode).build()
        };
        let Ok(pattern) = compiled(false).or_else(|_| compiled(true)) else {
            return true;
        };
        let across = self.spans_lines.then(|| pattern.find_iter(text));
        let across: Vec<_> = across.into_iter().flatten().map(|it| it.range()).collect();
        let (mut shown, mut secret_lines, mut start) = (Vec::new(), Vec::new(), 0);
        let is_secret = |part: Range<usize>| {
            secrets
                .iter()
                .any(|span| span.start < part.end && part.start < span.end)
        };
        for (number, line) in text.split('\n').enumerate() {
            let next = across.partition_point(|found| found.end <= start);
            if (across.get(next)).is_some_and(|found| found.start <= start + line.len()) {
                shown.push(number);
            } else if self.only_matching && !self.inverts {
                if pattern
                    .find_iter(line)
                    .any(|found| is_secret(start + found.start()..start + found.end()))
                {
                    return true;
                }
            } else if pattern.is_match(line) != self.inverts {
                shown.push(number);
            }
            secret_lines.extend(is_secret(start..start + line.len()).then_some(number));
            start += line.len() + 1;
        }
        let (before, after) = self.context;
        secret_lines.iter().any(|secret| {
            let first = shown.partition_point(|number| *number < secret.saturating_sub(after));
            (shown.get(first)).is_some_and(|number| *number <= secret.saturating_add(before))
        })
    }

    /// Whether it asks a tool's file of logins only for the headings of sections, or for settings that are no secret.
    pub fn names_plain_settings(&self) -> bool {
        let is_plain = |choice: &str| {
            let name = choice.trim_start_matches(['^', '(', ' ', '"']);
            (choice.strip_prefix("^\\[")).is_some_and(|rest| !rest.starts_with(['?', '*', '{']))
                || is_plain_setting(name.trim_end_matches([')', ':', '=', ' ', '"']))
        };
        let mut choices = self.pattern.trim_start_matches("(?i)").split('|');
        self.is_narrow() && choices.all(is_plain)
    }

    fn is_narrow(&self) -> bool {
        !self.inverts && !self.spans_lines && self.context == (0, 0)
    }

    /// Whether its own words are those of a secret's name.
    pub fn seeks_secrets(&self) -> bool {
        self.inverts
            || self
                .pattern
                .split('|')
                .any(|words| held::is_secret_name(&format!("a_{words}")))
    }

    /// Whether it shows no secret of any file: it takes only names, as `-o '^[A-Z_]*'` does, or the whole lines of
    /// settings that are none, as `^(HOST|PORT)=` does.
    pub fn names_harmless_settings(&self) -> bool {
        let Some(anchored) = self
            .pattern
            .trim_start_matches("(?i)")
            .strip_prefix('^')
            .filter(|_| self.is_narrow())
        else {
            return false;
        };
        let names = anchored.trim_end_matches('=');
        if self.only_matching {
            let plain = names
                .replace("[^=]", "")
                .replace("[^#=]", "")
                .replace("\\w", "");
            return plain
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"[]_-+*()".contains(&byte));
        }
        let is_harmless = |name: &str| {
            let name = name.trim_matches(['^', '(', ')', '=']);
            !name.is_empty()
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                && !held::is_secret_name(name)
                && !["URL", "URI"].iter().any(|login| name.ends_with(login))
        };
        names.len() < anchored.len() && names.split('|').all(is_harmless)
    }
}
