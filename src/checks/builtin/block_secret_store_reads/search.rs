//! A search, by an agent's tool or by grep and its kin, and whether its output would hold a secret.

use std::ops::Range;

use regex::RegexBuilder;

use crate::model::Search;
use crate::secrets::held;
use crate::shell::Command;
use crate::util::globs::Glob;
use crate::util::text::base_name;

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
    /// How many lines around a match are shown too.
    context: usize,
    included: Vec<String>,
    excluded: Vec<String>,
    skips_hidden: bool,
    pub skips_ignored: bool,
}

/// In grep's basic syntax these characters are operators only after a backslash.
fn from_basic(pattern: &str) -> String {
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

impl Query {
    pub fn of_tool(search: &Search) -> Self {
        Self {
            pattern: search.pattern.clone(),
            included: search.globs.clone(),
            // They are built on ripgrep, where a glob overrides the ignore files.
            skips_ignored: search.globs.is_empty(),
            ..Self::default()
        }
    }

    /// Nothing when the line does not show the pattern.
    pub fn of_command(command: &Command) -> Option<Self> {
        let args = command.parse_with("-A -B -C -g -t --after-context --before-context --context --include --exclude --glob --type");
        let given: Vec<_> = args.values("-e --regexp").collect();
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
        let is_grep = command.name.ends_with("grep");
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
                    pattern.to_owned()
                }
            });
        let case = if args.has("-i -S --ignore-case --smart-case") {
            "(?i)"
        } else {
            ""
        };
        let texts = |options| args.values(options).map(|word| word.text.clone());
        let (negated, globs): (Vec<_>, Vec<_>) =
            texts("-g --glob --include").partition(|glob| glob.starts_with('!'));
        let unrestricted = args
            .options
            .iter()
            .filter(|option| option.is("-u --unrestricted"))
            .count();
        let is_choosy = command.is("rg ag") && globs.is_empty();
        let context = texts("-A -B -C --after-context --before-context --context")
            .map(|lines| lines.parse().unwrap_or(usize::MAX));
        Some(Self {
            pattern: case.to_owned() + &spelt.collect::<Vec<_>>().join("|"),
            inverts: args.has("-v --invert-match"),
            only_matching: args.has("-o --only-matching"),
            context: context.max().unwrap_or_default(),
            skips_hidden: is_choosy && unrestricted < 2 && !args.has("--hidden -."),
            skips_ignored: is_choosy
                && unrestricted == 0
                && !args.has("--no-ignore --no-ignore-vcs"),
            included: globs
                .into_iter()
                .chain(texts("-t --type").map(|kind| format!("*.{kind}")))
                .collect(),
            excluded: negated
                .iter()
                .map(|glob| glob[1..].to_owned())
                .chain(texts("--exclude"))
                .collect(),
        })
    }

    /// Whether a search of a folder looks into a file of this name.
    pub fn takes(&self, name: &str) -> bool {
        let selects = |glob: &String| Glob::matches_once(base_name(glob), name);
        !(self.skips_hidden && name.starts_with('.'))
            && (self.included.is_empty() || self.included.iter().any(selects))
            && !self.excluded.iter().any(selects)
    }

    pub fn shows_any(&self, text: &str, secrets: &[Range<usize>]) -> bool {
        let Ok(pattern) = RegexBuilder::new(&self.pattern)
            .unicode(false)
            .build()
            .or_else(|_| RegexBuilder::new(&self.pattern).build())
        else {
            return true;
        };
        let (mut shown, mut secret_lines, mut start) = (Vec::new(), Vec::new(), 0);
        let is_secret = |part: Range<usize>| {
            secrets
                .iter()
                .any(|span| span.start < part.end && part.start < span.end)
        };
        for (number, line) in text.split('\n').enumerate() {
            if self.only_matching && !self.inverts {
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
        secret_lines.iter().any(|secret| {
            shown
                .iter()
                .any(|number| number.abs_diff(*secret) <= self.context)
        })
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
            .filter(|_| !self.inverts && self.context == 0)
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
