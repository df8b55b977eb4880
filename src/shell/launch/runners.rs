//! Programs that run a command of the caller's choice: package runners, secret and version managers, sandboxes and
//! remote consoles.

use super::{Launch, Run};
use crate::shell::{Args, Command, Place, Word, options};
use crate::util::text::{base_name, listed};

/// Their `run -- words` hands the words to the project's own program.
const PASS_ARGUMENTS: &str = "npm pnpm yarn bun deno cargo go dotnet stack cabal swift zig dart flutter bazel bazelisk buck2 \
    turbo nx lerna moon rush gradle gradlew mvn sbt mill dune nimble gleam mix just task git gh echo printf grep rg";

/// What yarn, pnpm and bun do themselves. Any other first word is a script or an installed tool.
const MANAGER_VERBS: &str = "add audit bin build cache config create dedupe deploy env fetch global i import info init install \
    link list ln login logout ls npm outdated pack patch pm prune publish rebuild remove rm set setup start store test un \
    uninstall unlink up update upgrade version view why workspace workspaces";

/// Usual names of scripts that are also the names of unrelated programs.
const SCRIPT_NAMES: &str =
    "copy del export format kill move reboot script shutdown source time type watch";

/// Frameworks' own commands, which are scripts that an interpreter is given.
const CONSOLES: &str =
    "artisan manage.py console ace ace.js yii spark craft cake drush rails rake phinx doctrine";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    Command,
    /// A tool by its package's name.
    Package,
    /// Each operand is a line of shell.
    Lines,
    /// Whatever follows one of these options.
    Rest(&'static str),
}

struct Runner {
    programs: &'static str,
    /// The subcommand, as words with `|` between alternatives.
    verbs: &'static str,
    /// Its own operands before the command, such as a profile.
    operands: usize,
    value_options: &'static str,
    /// Options whose value is a line of shell.
    code_options: &'static str,
    takes: Takes,
    place: Option<Place>,
}

const fn runs(programs: &'static str, verbs: &'static str) -> Runner {
    Runner {
        programs,
        verbs,
        operands: 0,
        value_options: "",
        code_options: "",
        takes: Takes::Command,
        place: None,
    }
}

impl Runner {
    const fn after_operand(self) -> Self {
        Self {
            operands: 1,
            ..self
        }
    }

    const fn values(self, value_options: &'static str) -> Self {
        Self {
            value_options,
            ..self
        }
    }

    const fn code(self, code_options: &'static str) -> Self {
        Self {
            code_options,
            ..self
        }
    }

    const fn takes(self, takes: Takes) -> Self {
        Self { takes, ..self }
    }

    const fn remote(self) -> Self {
        Self {
            place: Some(Place::Remote),
            ..self
        }
    }

    const fn contained(self) -> Self {
        Self {
            place: Some(Place::Container),
            ..self
        }
    }
}

/// The first row that fits is used. A runner that needs `--` before its command, after `run` or `exec`, needs no row.
#[rustfmt::skip]
const RUNNERS: &[Runner] = &[
    runs("npx bunx pnpx uvx", "").takes(Takes::Package),
    runs("npm bun", "x").takes(Takes::Package),
    runs("npm pnpm yarn bundle asdf", "exec").takes(Takes::Package),
    runs("pnpm yarn", "dlx").takes(Takes::Package),
    runs("uv poetry pipx pdm pipenv hatch rye", "run").takes(Takes::Package),
    runs("uv dotnet", "tool run").takes(Takes::Package),
    runs("nix", "run").takes(Takes::Package),

    // Toolchains and environments.
    runs("mise rtx", "exec|x").values("-C --cd -E --env").code("-c --command"),
    runs("conda mamba micromamba", "run").values("-n -p -r --name --prefix --cwd"),
    runs("pixi devbox volta foreman honcho toolbox", "run").values("-e -c --environment --config --container --env --node --npm --manifest-path"),
    runs("pyenv rbenv nodenv goenv jenv plenv fnm opam stack cabal composer lerna", "exec").values("--using --switch --scope"),
    runs("direnv nvm apptainer singularity", "exec").after_operand().values("-B --bind"),
    runs("rustup", "run").after_operand(),
    runs("rvm", "").takes(Takes::Rest("do")),
    runs("nix", "develop|shell").takes(Takes::Rest("-c --command")),
    runs("nix-shell", "").takes(Takes::Rest("")).code("--run --command"),
    runs("devenv sst", "shell").values("--stage --target"),
    runs("flox guix distrobox", "activate|shell|enter").takes(Takes::Rest("-- -e")).code("-c"),
    runs("pkgx spring", ""),

    // Secrets and cloud identities.
    runs("aws-vault aws-okta chamber", "exec").after_operand().values("-d -t --duration --mfa-token --region --backend --prompt"),
    runs("saml2aws aws-sso berglas", "exec").values("-a -p --exec-profile --profile --role"),
    runs("awsudo envchain envdir", "").after_operand().values("-u"),
    runs("assume", "").takes(Takes::Rest("--")).code("--exec"),
    runs("doppler infisical op bws teller railway phase", "run|local").code("--command")
        .values("-c -e -p -s --config --project --env --environment --service --path --env-file --account --token --projectId"),
    runs("dotenvx dotenv", "run").values("-f -e --env-file --file --env"),
    runs("dotenv dotenv-cli env-cmd summon envconsul", "").values("-e -f -v -p -r --file --environments --provider"),
    runs("sops", "exec-env|exec-file").after_operand(),
    runs("esc", "run").after_operand(),
    runs("vercel pulumi", "env run").takes(Takes::Rest("--")),
    runs("netlify ntl heroku", "dev:exec|local:run").values("--context -e"),

    // Sandboxes, limits and supervisors.
    runs("unshare", "").values("-R -w -S -G --root --wd --setuid --setgid --map-user --map-group --propagation"),
    runs("nsenter", "").values("-t -S -G --target"),
    runs("systemd-run systemd-inhibit run0", "")
        .values("-u -p -E -M -D --unit --property --setenv --machine --uid --gid --slice --description --working-directory --on-active --on-calendar --what --why"),
    runs("bwrap", "").takes(Takes::Rest("--")),
    runs("firejail setpriv prlimit numactl fakeroot eatmydata torsocks tsocks tini dumb-init catchsegv valgrind rlwrap ifne \
        dbus-run-session dbus-launch gsudo arch entr ssh-agent", "").values("--reuid --regid -N -C -m"),
    runs("proxychains proxychains4 sandbox-exec gtime", "").values("-f -p -n -o -D"),
    runs("xvfb-run cpulimit chpst daemonize retry", "").values("-s -n -l -u -e -t -d -p --server-args --limit --times --delay"),
    runs("gosu su-exec setuidgid s6-setuidgid faketime sg setarch", "").after_operand(),
    runs("perf", "stat|record|trace").values("-e -o -F -r"),
    runs("ip", "netns exec").after_operand(),
    runs("screen", "").values("-S -c -t -p -X -r -x"),
    runs("wsl", "").values("-d -u --distribution --user --cd"),
    runs("watchexec", "").values("-w -e -i -f --watch --exts --ignore --filter"),
    runs("nodemon", "").takes(Takes::Rest("")).code("-x --exec"),
    runs("cross-env-shell concurrently hyperfine", "").takes(Takes::Lines).code("--prepare --setup --cleanup")
        .values("-n -c -p -w -r --names --prefix --prefix-colors --warmup --runs --export-json --export-markdown"),

    // Containers and other machines.
    runs("lxc incus multipass limactl", "exec|shell").after_operand().contained(),
    runs("ddev devcontainer", "exec").values("-s -d --service --dir --workspace-folder").contained(),
    runs("sail ddev lando", "").contained(),
    runs("vagrant", "ssh").takes(Takes::Rest("--")).code("-c --command").contained(),
    runs("heroku", "run|run:detached").values("-a -r -s -e --app --remote --size --env").remote(),
    runs("dokku", "run").after_operand().remote(),
    runs("fly flyctl", "ssh console").takes(Takes::Rest("")).code("-C --command").remote(),
    runs("railway", "ssh").values("-p -s -e --project --service --environment").remote(),
    runs("kamal", "app|server exec").takes(Takes::Lines).values("-d -r -h").remote(),
    runs("gcloud", "compute ssh").takes(Takes::Rest("--")).code("--command").remote(),
    runs("aws", "ecs execute-command").takes(Takes::Rest("")).code("--command").remote(),
    runs("az", "vm|container|containerapp run-command|exec").takes(Takes::Rest("")).code("--scripts --exec-command --command").remote(),
    runs("tsh tailscale cf", "ssh").after_operand().values("-l -p").code("-c").remote(),
    runs("mosh", "").after_operand().remote(),
    runs("pssh parallel-ssh pdsh clush", "").values("-h -H -w -l -p -t -g").remote(),
    runs("ansible", "").takes(Takes::Rest("")).code("-a --args").remote(),
];

impl Runner {
    /// Nothing when the command has another subcommand.
    fn launches(&self, name: &str, words: &[Word]) -> Option<Vec<Launch>> {
        let is_verb = |verb: &str, word: &str| verb.split('|').any(|spelling| spelling == word);
        let mut verbs = self.verbs.split_ascii_whitespace();
        if !verbs.all(|verb| words.iter().any(|word| is_verb(verb, &word.text))) {
            return None;
        }
        let values = format!("{} {}", self.value_options, self.code_options);
        let leading = |words: &[Word]| options::parse(name, words, &values, true);
        let mut args = leading(words);
        for verb in self.verbs.split_ascii_whitespace() {
            args = is_verb(verb, args.operand(0)).then(|| leading(args.after(1)))?;
        }
        if self.operands > 0 && args.before_dashes.is_none() {
            args = leading(args.after(self.operands));
        }
        let mut found: Vec<Launch> = match self.takes {
            Takes::Package => return Some(Vec::from_iter(package(&args.operands))),
            Takes::Lines => (options::parse(name, &args.operands, &values, false)
                .operands
                .iter())
            .map(Launch::script)
            .collect(),
            Takes::Rest(markers) => Vec::from_iter(after(words, markers)),
            // An option that is not known here may have taken the first operand, so what follows `--` is read too.
            Takes::Command => {
                let further = args
                    .before_dashes
                    .is_none()
                    .then(|| after(&args.operands, "--"));
                command(&args.operands)
                    .into_iter()
                    .chain(further.flatten())
                    .collect()
            }
        };
        if !self.code_options.is_empty() {
            let whole = options::parse(name, words, &values, false);
            found.extend(whole.values(self.code_options).map(Launch::script));
        }
        if self.place.is_some() {
            found = found
                .into_iter()
                .map(|launch| launch.aside(self.place))
                .collect();
        }
        Some(found)
    }
}

/// Most runners take the command as words, or as one line of shell.
fn command(words: &[Word]) -> Option<Launch> {
    match words {
        [line] if line.text.contains(' ') => Some(Launch::script(line)),
        _ => Launch::words(words),
    }
}

fn after(words: &[Word], markers: &str) -> Option<Launch> {
    let marker = words.iter().position(|word| listed(markers, &word.text))?;
    command(&words[marker + 1..])
}

pub fn of(launcher: &Command) -> Vec<Launch> {
    let (name, words) = (launcher.name.as_str(), &launcher.args[..]);
    if words.is_empty() {
        return Vec::new();
    }
    let mut rows = RUNNERS.iter().filter(|row| listed(row.programs, name));
    rows.find_map(|row| row.launches(name, words))
        .unwrap_or_else(|| {
            let guessed = match name {
                "yarn" | "pnpm" | "bun" => installed_tool(&super::leading(name, words)),
                "npm" if words[0].text == "run" => installed_tool(&super::leading(name, words)),
                _ if listed("run exec", &words[0].text) && !listed(PASS_ARGUMENTS, name) => {
                    after(words, "--")
                }
                _ => None,
            };
            Vec::from_iter(guessed.map(|launch| launch.aside(None)))
        })
}

/// `yarn prisma generate`. A word alone is taken for a script, whose name says nothing.
fn installed_tool(args: &Args) -> Option<Launch> {
    let skipped = if args.operand(0) == "workspace" { 2 } else { 0 };
    let words = args.after(skipped + usize::from(listed("run exec", args.operand(skipped))));
    let is_tool = |word: &Word| {
        word.is_literal()
            && !listed(MANAGER_VERBS, &word.text)
            && !listed(SCRIPT_NAMES, &word.text)
            && !word.text.contains('.')
    };
    matches!(words, [tool, _, ..] if is_tool(tool)).then(|| package(words))?
}

/// `php artisan migrate`, where the script is the program that rules know.
pub fn console(interpreter: &Command) -> Option<Launch> {
    let is_console = |word: &Word| {
        listed(CONSOLES, base_name(&word.text))
            || word.text.contains("node_modules/.bin/")
            || word.text.contains("vendor/bin/")
    };
    interpreter
        .args
        .iter()
        .take(8)
        .find(|word| is_console(word))?;
    let words = super::leading(&interpreter.name, &interpreter.args).operands;
    is_console(words.first()?).then(|| Launch::of(Run::Words(words)).aside(None))
}

/// A tool named by its package or module: without a version, and with `-` for `_`.
pub fn package(words: &[Word]) -> Option<Launch> {
    let mut words = words.to_vec();
    let tool = words.first_mut()?;
    if tool.is_literal() && !tool.text.starts_with(['.', '/']) {
        let version = tool
            .text
            .char_indices()
            .skip(1)
            .find(|(_, c)| "@=".contains(*c));
        let name = &tool.text[..version.map_or(tool.text.len(), |(at, _)| at)];
        // `@vendor/cli` and Nix's `flake#tool`.
        let name = name
            .strip_prefix('@')
            .and_then(|scoped| scoped.strip_suffix("/cli"))
            .unwrap_or(name);
        tool.text = name
            .strip_prefix("nixpkgs#")
            .unwrap_or(name)
            .replace('_', "-");
    }
    // The runner takes a `--` straight after the tool for itself.
    if words.get(1).is_some_and(|word| word.text == "--") {
        words.remove(1);
    }
    Launch::words(&words)
}
