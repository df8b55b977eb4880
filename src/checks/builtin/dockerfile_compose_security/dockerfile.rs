//! The rules for a Dockerfile's instructions, with its stages and variables followed.

use std::collections::HashMap;

use super::{DockerfileComposeSecurity, Pin, found, run};
use crate::check::{Context, Hit, Hits};
use crate::formats::dockerfile::{self, Instruction, substitute};
use crate::formats::hosts;
use crate::formats::packages::is_commit;
use crate::model::File;
use crate::util::paths;
use crate::util::text::{self, listed};

const MAX_INSTRUCTION_BYTES: usize = 64 << 10;

/// The user that a stage ends as, and the line that says so. The name is empty when nothing sets it.
#[derive(Clone)]
struct User {
    name: String,
    line: usize,
}

#[derive(Default)]
struct Build {
    /// What the `ARG`s before the first stage set.
    globals: HashMap<String, String>,
    variables: HashMap<String, String>,
    /// By name, in lower case.
    stages: HashMap<String, User>,
    stage: Option<(String, User)>,
}

impl Build {
    fn assign(&mut self, name: String, value: Option<&str>) {
        let is_global = self.stage.is_none();
        let known = if is_global {
            &self.globals
        } else {
            &self.variables
        };
        let value = value
            .map(|value| substitute(value, known))
            .or_else(|| self.globals.get(&name).cloned());
        if is_global {
            &mut self.globals
        } else {
            &mut self.variables
        }
        .extend(value.map(|value| (name, value)));
    }
}

/// The image of a `FROM`, and the name of its stage.
fn base_and_name(from: &Instruction) -> (String, String) {
    let mut words = from.words().into_iter();
    (
        words.next().unwrap_or_default(),
        words.nth(1).unwrap_or_default().to_lowercase(),
    )
}

impl DockerfileComposeSecurity {
    pub(super) fn dockerfile(&self, file: &File, cx: &Context) -> Hits {
        let (mut build, mut hits) = (Build::default(), Vec::new());
        let instructions = dockerfile::parse(file);
        // `COPY --from` may name a stage that comes later.
        let froms = instructions
            .iter()
            .filter(|instruction| instruction.keyword == "FROM");
        let mut stage_names: Vec<String> = froms.map(|from| base_and_name(from).1).collect();
        stage_names.sort_unstable();
        for instruction in &instructions {
            let line = instruction.line;
            let size = instruction.text.len()
                + instruction
                    .heredocs
                    .iter()
                    .map(|doc| doc.body.len())
                    .sum::<usize>();
            let own = match instruction.keyword.as_str() {
                _ if size > MAX_INSTRUCTION_BYTES => {
                    vec![
                        Hit::new("dk-unjudgeable")
                            .detail("an instruction over 64 KiB")
                            .key(instruction.shell()),
                    ]
                }
                "FROM" => self
                    .begin_stage(instruction, &mut build, &stage_names)
                    .into_iter()
                    .collect(),
                "USER" if !instruction.on_build => {
                    let name = substitute(&instruction.words().concat(), &build.variables);
                    if let Some((_, user)) = &mut build.stage {
                        *user = User { name, line };
                    }
                    continue;
                }
                "ARG" | "ENV" => self.assignments(instruction, &mut build, cx)?,
                "RUN" => {
                    let mut own =
                        self.shell(&substitute(&instruction.shell(), &build.variables), cx)?;
                    let whole = text::one_line(&instruction.shell());
                    own.extend(
                        instruction
                            .on_build
                            .then(|| Hit::new("dk-onbuild-run").key(&whole)),
                    );
                    let is_insecure = instruction
                        .flag("security")
                        .is_some_and(|mode| mode.eq_ignore_ascii_case("insecure"));
                    own.extend(is_insecure.then(|| Hit::new("dk-run-insecure").key(&whole)));
                    own
                }
                "COPY" | "ADD" => {
                    let mut own = self.copy(instruction, &build, file, cx)?;
                    let from = instruction.flag("from").map(|from| {
                        substitute(&substitute(from, &build.variables), &build.globals)
                    });
                    let is_stage = |from: &String| {
                        from.parse::<usize>().is_ok()
                            || stage_names.binary_search(&from.to_lowercase()).is_ok()
                    };
                    own.extend(
                        from.filter(|from| !is_stage(from))
                            .and_then(|image| self.image(&image, &stage_names)),
                    );
                    own
                }
                _ => continue,
            };
            hits.extend(own.into_iter().map(|hit| hit.line(line)));
        }
        if let Some((_, User { name, line })) = build.stage {
            let account = name.split(':').next().unwrap_or_default();
            if account.is_empty()
                || account.eq_ignore_ascii_case("root")
                || account.parse::<u32>() == Ok(0)
            {
                let what = if name.is_empty() {
                    "the final stage sets no USER"
                } else {
                    "the final stage ends as root"
                };
                hits.push(found("dk-last-user-root", what).line(line));
            }
        }
        Ok(hits)
    }

    fn begin_stage(
        &self,
        from: &Instruction,
        build: &mut Build,
        stage_names: &[String],
    ) -> Option<Hit> {
        build.stages.extend(build.stage.take());
        let (base, name) = base_and_name(from);
        let base = substitute(&base, &build.globals);
        let parent = build.stages.get(&base.to_lowercase());
        let inherited = parent.filter(|user| !user.name.is_empty()).cloned();
        build.stage = Some((
            name,
            inherited.unwrap_or(User {
                name: String::new(),
                line: from.line,
            }),
        ));
        if parent.is_some() {
            return None;
        }
        build.variables = HashMap::new();
        self.image(&base, stage_names)
    }

    fn image(&self, image: &str, stage_names: &[String]) -> Option<Hit> {
        // `build-$TARGETARCH` picks one of the stages that start so.
        let picks_stage = || {
            let start = image.split('$').next().unwrap_or_default().to_lowercase();
            let next = stage_names.get(stage_names.partition_point(|name| *name < start));
            !start.is_empty() && next.is_some_and(|name| name.starts_with(&start))
        };
        let rule = match self.pin(image) {
            _ if image.eq_ignore_ascii_case("scratch") => return None,
            Pin::Digest => return None,
            Pin::Unresolved if picks_stage() => return None,
            Pin::Unresolved => "dk-from-unresolved",
            Pin::Floating => "dk-from-floating",
            Pin::Tag => return Some(super::without_digest("dk-from-no-digest", image)),
        };
        Some(found(rule, image))
    }

    fn assignments(&self, instruction: &Instruction, build: &mut Build, cx: &Context) -> Hits {
        let mut hits = Vec::new();
        for (name, value) in instruction.assignments() {
            if let Some(value) = &value {
                hits.extend(self.literal_secret("dk-secret-arg-env", &name, value));
            }
            // A secret is never filled in, or a finding about the command that uses it would quote it.
            if !self.is_secret_name(&name) {
                let known = if build.stage.is_none() {
                    &build.globals
                } else {
                    &build.variables
                };
                let assigned = format!(
                    "{name}={}",
                    substitute(value.as_deref().unwrap_or_default(), known)
                );
                hits.extend(self.shell(&format!("export {}", run::quoted(&assigned)), cx)?);
                build.assign(name, value.as_deref());
            }
        }
        Ok(hits)
    }

    fn copy(&self, instruction: &Instruction, build: &Build, file: &File, cx: &Context) -> Hits {
        let mut sources: Vec<String> = instruction
            .words()
            .iter()
            .map(|word| substitute(word, &build.variables))
            .collect();
        let target = sources.pop().unwrap_or_default();
        let mode = instruction
            .flag("chmod")
            .filter(|mode| run::is_risky_mode(mode));
        let mut hits: Vec<Hit> = mode
            .map(|mode| found("dk-chmod-setuid", &format!("--chmod={mode} {target}")))
            .into_iter()
            .collect();
        for heredoc in &instruction.heredocs {
            hits.extend(self.shell(
                &format!(
                    "echo {} > {}",
                    run::quoted(&heredoc.body),
                    run::quoted(&target)
                ),
                cx,
            )?);
        }
        let has_ignore_file = || {
            let beside = paths::join(&file.path, "../.dockerignore");
            [
                &format!("{}.dockerignore", file.path),
                &beside,
                ".dockerignore",
            ]
            .iter()
            .any(|path| cx.root().join(path).is_file())
        };
        for source in sources
            .iter()
            .filter(|_| instruction.flag("from").is_none())
        {
            let path = paths::join("", source);
            let rule = if hosts::scheme(source).is_some() || source.starts_with("git@") {
                (instruction.keyword == "ADD" && !is_pinned(source, instruction))
                    .then_some("dk-add-remote")
            } else if path.is_empty() || listed("/ * /*", &path) {
                (!has_ignore_file()).then_some("dk-copy-all")
            } else {
                self.secret_files
                    .selects_file_any_case(&path)
                    .then_some("dk-copy-secrets")
            };
            hits.extend(rule.map(|rule| found(rule, source)));
        }
        Ok(hits)
    }
}

fn is_pinned(source: &str, add: &Instruction) -> bool {
    let (address, reference) = source.split_at(source.find(['#', '?']).unwrap_or(source.len()));
    let checksum = add.flag("checksum").unwrap_or_default();
    if address.strip_suffix(".git").is_some() || !address.to_lowercase().starts_with("http") {
        reference
            .split(['#', '?', '&', '=', ':'])
            .chain([checksum])
            .any(is_commit)
    } else {
        !checksum.is_empty()
    }
}
