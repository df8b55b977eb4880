//! Splits a command's arguments into options and operands, by what is known of each program.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Word;
use crate::util::text::listed;

/// Programs, and those of their options that take a value. `git commit` is the options after that subcommand.
/// An option that ends in `?` takes a value only when it is attached.
const VALUE_OPTIONS: &[(&str, &str)] = &[
    ("chock", "--output --out --sarif"),
    (
        "git",
        "-c -C --git-dir --work-tree --namespace --super-prefix --config-env --attr-source",
    ),
    (
        "git:commit",
        "-m -F -C -c -t -u? -S? --message --file --author --date --template --reuse-message --reedit-message --fixup --squash --cleanup --trailer --pathspec-from-file",
    ),
    (
        "git:merge git:pull",
        "-m -F -s -X -S? --message --file --strategy --strategy-option --depth --into-name --upload-pack",
    ),
    (
        "git:rebase",
        "-x -s -X -C -S? --exec --onto --strategy --strategy-option",
    ),
    (
        "git:cherry-pick git:revert",
        "-m -X -S? --mainline --strategy --strategy-option",
    ),
    (
        "git:am",
        "-C -p -S? --directory --exclude --include --patch-format --resolvemsg",
    ),
    ("git:push", "-o --push-option --repo --receive-pack --exec"),
    (
        "git:fetch git:clone",
        "-b -o -u -c -j --depth --branch --origin --upload-pack --config --filter --reference --jobs",
    ),
    (
        "git:config",
        "-f --file --blob --type --default --comment --value",
    ),
    (
        "git:checkout git:switch git:worktree",
        "-b -B -c -C --orphan --create --force-create --reason",
    ),
    ("git:restore", "-s --source"),
    ("git:clean", "-e --exclude"),
    (
        "git:tag git:stash git:notes git:update-ref git:symbolic-ref git:commit-tree",
        "-m -F --message --file --local-user --sort --format --points-at",
    ),
    (
        "git:branch",
        "-u --set-upstream-to --sort --format --points-at",
    ),
    (
        "git:remote git:subtree",
        "-t -m -b -P --prefix --branch --message",
    ),
    (
        "git:log git:show git:diff git:grep",
        "-n -S -G -e -f --grep --author --since --until --output",
    ),
    (
        "gh",
        "-R -b -t -F -f -H -X -q -B -l -L --repo --body --title --body-file --field --raw-field --header --method --jq --input --hostname --template --base --head --label --assignee --json --visibility --notes --notes-file --limit --search",
    ),
    (
        "curl",
        "-A -b -c -C -d -D -e -E -F -H -K -m -o -P -Q -r -t -T -u -U -w -x -X -y -Y -z --data --data-ascii --data-binary --data-raw --data-urlencode --form --form-string --json --upload-file --request --header --output --output-dir --user --user-agent --referer --cookie --cookie-jar --config --proxy --resolve --connect-to --url --max-time --connect-timeout --retry --retry-delay --write-out --dump-header --cacert --cert --key --range --limit-rate --proto --unix-socket --oauth2-bearer --trace --trace-ascii --stderr",
    ),
    (
        "wget wget2",
        "-O -o -a -e -P -i -t -T -w -U -A -R -D -l --output-document --output-file --append-output --execute --directory-prefix --input-file --tries --timeout --user-agent --header --post-data --post-file --body-data --body-file --method --user --password --referer",
    ),
    ("aria2c", "-d -i -j -o -s -x --dir --out --input-file"),
    ("fetch http https xh curlie", "-o --output"),
    (
        "ssh sftp",
        "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -P -Q -R -S -W -w",
    ),
    ("scp", "-c -D -F -i -J -l -o -P -S -X"),
    (
        "rsync",
        "-e -f -B -T --rsh --exclude --include --filter --exclude-from --include-from --files-from --port --chmod --chown --rsync-path",
    ),
    (
        "kubectl oc",
        "-n -f -l -o -c -s -k --namespace --context --cluster --user --kubeconfig --server --token --as --filename --selector --output --container --kustomize --field-selector --timeout --grace-period --request-timeout",
    ),
    (
        "helm",
        "-n -f -o --namespace --kube-context --kubeconfig --values --set --version --timeout --output",
    ),
    (
        "docker podman nerdctl",
        "-H -c --host --context --config --log-level",
    ),
    (
        "docker:run docker:exec docker:create podman:run podman:exec nerdctl:run nerdctl:exec",
        "-e -u -w -v -p -l -m -h --env --env-file --user --workdir --volume --mount --publish --name --network --net --entrypoint --platform --label --memory --cpus --hostname --add-host --cap-add --cap-drop --device --gpus --restart --security-opt --tmpfs --pull --shm-size",
    ),
    (
        "docker-compose docker:compose podman:compose",
        "-f -p -e -u -w --file --project-name --profile --env-file --project-directory --env --user --workdir --entrypoint --name",
    ),
    (
        "aws",
        "--profile --region --output --endpoint-url --query --color --ca-bundle --cli-read-timeout --cli-connect-timeout --exclude --include --acl",
    ),
    (
        "gcloud",
        "--project --account --configuration --format --filter --region --zone --impersonate-service-account --verbosity",
    ),
    (
        "az",
        "-g -n -s -o -u -p -t --resource-group --name --subscription --output --query --username --password --tenant",
    ),
    (
        "npm yarn bun",
        "-C -w -F --prefix --dir --cwd --workspace --filter --registry --tag --otp --access --userconfig --package",
    ),
    (
        "pnpm",
        "-C -F --prefix --dir --filter --registry --tag --otp --access --userconfig --package",
    ),
    (
        "cargo",
        "-p -Z -C --package --manifest-path --config --color --registry --token --target --features",
    ),
    (
        "uv uvx poetry pipx pdm",
        "-p -C --python --from --with --spec --project --directory --package --extra --group --index --index-url --env-file",
    ),
    ("npx bunx pnpx", "-p -c --package --call --registry"),
    (
        "systemctl",
        "-H -M -t -p --host --machine --type --property --root",
    ),
    (
        "grep egrep fgrep zgrep",
        "-e -f -m -A -B -C -d -D --regexp --file --max-count --include --exclude --exclude-dir --context",
    ),
    (
        "rg ag ack",
        "-e -f -g -m -t -T -A -B -C -r -j -M --regexp --file --glob --iglob --type --type-not --max-count --context --replace --max-depth",
    ),
    ("sed gsed", "-e -f -l -i? --expression --file"),
    (
        "awk gawk mawk nawk",
        "-F -v -f -i --field-separator --assign --file --include",
    ),
    ("jq yq", "-f -L --from-file --indent"),
    ("head tail", "-n -c --lines --bytes"),
    ("cut", "-d -f -c -b --delimiter --fields"),
    ("sort shuf", "-o -k -t -T -S --output --key"),
    ("base64 base32 pandoc", "-w -o --output --wrap"),
    ("cp mv ln", "-t -S --target-directory --suffix"),
    (
        "install",
        "-t -m -o -g -S --target-directory --mode --owner --group",
    ),
    ("mkdir", "-m --mode"),
    ("touch", "-d -t -r --date --reference"),
    ("truncate shred", "-s -r -n --size --reference --iterations"),
    ("patch", "-p -i -o -d --input --output --directory"),
    (
        "tar bsdtar",
        "-f -C -T -X --file --directory --exclude --files-from",
    ),
    ("unzip", "-d -x -P"),
    (
        "sudo",
        "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --role --type",
    ),
    ("doas pkexec runuser", "-u -C --user"),
    ("su", "-c -s -g --command --shell --group"),
    (
        "env",
        "-u -C -S -P -a --unset --chdir --split-string --argv0",
    ),
    ("exec", "-a"),
    (
        "nice ionice watch",
        "-n -c -p --adjustment --class --classdata --interval",
    ),
    ("time", "-f -o --format --output"),
    ("timeout gtimeout", "-s -k --signal --kill-after"),
    (
        "xargs",
        "-a -d -E -I -J -L -n -P -R -s -S -i? --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var",
    ),
    (
        "parallel",
        "-a -C -d -E -I -j -L -n -N -P -S --arg-file --colsep --delay --delimiter --env --halt --jobs --joblog --load --max-args --memfree --results --retries --sshlogin --tagstring --timeout --tmpdir --workdir",
    ),
    ("stdbuf", "-i -o -e --input --output --error"),
    ("flock script", "-c -w -E --command --timeout"),
    ("strace ltrace", "-e -o -p -s -u -E"),
    ("sshpass", "-p -f -d -P"),
    ("tmux", "-s -t -n -c -L -S -x -y -e"),
    ("python pypy py", "-c -m -W -X"),
    ("node nodejs", "-e -p -r --eval --print --require --import"),
    ("perl ruby", "-e -E -I -M -r -i?"),
    ("php", "-r -d -f -c"),
];

/// Programs whose options are whole words after one dash, like PowerShell's parameters.
const WORD_OPTIONS: &str = "terraform tofu terragrunt go find java openssl xcodebuild ffmpeg pwsh powershell iwr irm iex sc ac ni ri mi rni cpi gc";

/// PowerShell parameters that take a value.
const PARAMETERS: &str = "-path -literalpath -filepath -destination -value -name -newname -itemtype -encoding -uri -method -body -infile -outfile -form -headers -contenttype -pattern -filter -include -exclude -inputobject";

#[derive(Debug, Clone)]
pub struct Opt {
    /// With its dashes; one letter of a cluster, and lower case for a PowerShell parameter.
    pub name: String,
    pub value: Option<Word>,
    /// How many operands come before it. Git's own options have 0.
    pub position: usize,
    is_parameter: bool,
}

impl Opt {
    /// Whether it is one of these space-separated options. `--no-veri[fy]` also accepts the name cut short within the
    /// brackets, and a PowerShell parameter may be cut short anywhere.
    pub fn is(&self, spellings: &str) -> bool {
        spellings
            .split_ascii_whitespace()
            .any(|spelling| match spelling.split_once('[') {
                Some((stem, tail)) => self
                    .name
                    .strip_prefix(stem)
                    .is_some_and(|rest| tail.starts_with(rest)),
                None if self.is_parameter => spelling
                    .get(..self.name.len())
                    .is_some_and(|head| head.eq_ignore_ascii_case(&self.name)),
                None => spelling == self.name,
            })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Args {
    pub options: Vec<Opt>,
    pub operands: Vec<Word>,
    /// How many operands come before `--`, when there is one.
    pub before_dashes: Option<usize>,
    /// The program's options are in the table.
    is_known: bool,
}

impl Args {
    /// See `Opt::is` for the spellings.
    pub fn has(&self, spellings: &str) -> bool {
        self.options.iter().any(|option| option.is(spellings))
    }

    pub fn values<'a>(&'a self, spellings: &'a str) -> impl DoubleEndedIterator<Item = &'a Word> {
        self.options
            .iter()
            .filter(|option| option.is(spellings))
            .filter_map(|option| option.value.as_ref())
    }

    /// The last value given, which is the one that most programs use.
    pub fn value(&self, spellings: &str) -> Option<&Word> {
        self.options
            .iter()
            .rfind(|option| option.is(spellings))?
            .value
            .as_ref()
    }

    /// The text of an operand, or nothing when there are fewer.
    pub fn operand(&self, index: usize) -> &str {
        self.operands.get(index).map_or("", |word| &word.text)
    }

    /// Whether this operand follows an option of a program that is not in the table, and so may really be its value.
    pub fn could_be_value(&self, index: usize) -> bool {
        !self.is_known
            && self
                .options
                .iter()
                .rfind(|option| option.position == index)
                .is_some_and(|option| option.value.is_none())
    }

    /// The operands from `index` on.
    pub fn after(&self, index: usize) -> &[Word] {
        self.operands.get(index..).unwrap_or_default()
    }
}

/// `python3.12` as `python`.
pub fn family(name: &str) -> &str {
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
        .filter(|stem| listed("python pypy perl ruby php lua pip", stem))
        .unwrap_or(name)
}

fn value_options(key: &str) -> Option<&'static str> {
    static LOOKUPS: AtomicUsize = AtomicUsize::new(0);
    static BY_PROGRAM: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        VALUE_OPTIONS
            .iter()
            .rev()
            .flat_map(|(programs, options)| {
                programs
                    .split_ascii_whitespace()
                    .map(move |program| (program, *options))
            })
            .collect()
    });
    // The map pays only on a long line.
    if LOOKUPS.fetch_add(1, Ordering::Relaxed) < 32 {
        return VALUE_OPTIONS
            .iter()
            .find(|(programs, _)| listed(programs, key))
            .map(|(_, options)| *options);
    }
    BY_PROGRAM.get(key).copied()
}

fn is_cmdlet(program: &str, words: &[Word]) -> bool {
    program.contains('-')
        && words.iter().any(|word| {
            word.text
                .strip_prefix('-')
                .is_some_and(|name| name.len() > 2 && name.starts_with(char::is_uppercase))
        })
        || listed(
            "remove-item set-content add-content out-file copy-item move-item new-item get-content invoke-webrequest invoke-restmethod",
            program,
        )
}

/// With `stop_at_operand`, the first operand and all after it are operands, as for a wrapper's command.
pub fn parse(program: &str, words: &[Word], extra: &str, stop_at_operand: bool) -> Args {
    let whole_words = is_cmdlet(program, words) || listed(WORD_OPTIONS, program);
    let is_parameter = whole_words
        && !listed(
            "terraform tofu terragrunt go find java openssl xcodebuild ffmpeg",
            program,
        );
    let mut known = if words.is_empty() {
        ""
    } else {
        value_options(family(program)).unwrap_or("")
    };
    let mut args = Args {
        is_known: !known.is_empty() || !extra.is_empty(),
        ..Args::default()
    };
    let mut rest = words.iter();
    while let Some(word) = rest.next() {
        let text = word.text.as_str();
        let position = args.operands.len();
        if text == "--" {
            args.before_dashes = Some(position);
            args.operands.extend(rest.by_ref().cloned());
        } else if !text.starts_with('-') || text == "-" {
            if position == 0 && listed("git docker podman nerdctl", program) {
                known = value_options(&format!("{program}:{text}")).unwrap_or("");
            }
            args.operands.push(word.clone());
            if stop_at_operand {
                args.operands.extend(rest.by_ref().cloned());
            }
        } else if whole_words || text.starts_with("--") {
            let (name, attached) = word
                .split_once(if is_parameter { ':' } else { '=' })
                .map_or((text, None), |(name, value)| (name, Some(value)));
            // Go's flag package takes one dash or two.
            let name = if whole_words && name.starts_with("--") {
                &name[1..]
            } else {
                name
            };
            let mut option = Opt {
                name: if is_parameter {
                    name.to_lowercase()
                } else {
                    name.to_owned()
                },
                value: attached,
                position,
                is_parameter,
            };
            let takes_value = option.is(known)
                || option.is(extra)
                || (is_parameter
                    && name.len() > 2
                    && option.is(PARAMETERS)
                    && !option.is("-force"));
            if option.value.is_none() && takes_value {
                option.value = rest.next().cloned();
            }
            args.options.push(option);
        } else {
            for (offset, letter) in text.char_indices().skip(1) {
                let name = format!("-{letter}");
                let attached = || {
                    Some(offset + letter.len_utf8()..text.len())
                        .filter(|range| !range.is_empty())
                        .map(|range| word.slice(range))
                };
                let (required, optional) = (
                    listed(known, &name) || listed(extra, &name),
                    [known, extra]
                        .iter()
                        .any(|list| list.contains('?') && listed(list, &format!("{name}?"))),
                );
                let value = if required {
                    attached().or_else(|| rest.next().cloned())
                } else {
                    optional.then(attached).flatten()
                };
                args.options.push(Opt {
                    name,
                    value,
                    position,
                    is_parameter: false,
                });
                if required || optional {
                    break;
                }
            }
        }
    }
    args
}
