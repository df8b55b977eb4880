//! What a tool call would do. It is told from the input's keys, so that a tool which is new to chock is still judged.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{access, patch};
use crate::model::{Change, File, Role, Search, ToolCall, Use};
use crate::util::paths;
use crate::util::text::{listed, shell_quote};

const SHELL_TOOLS: &str = "bash powershell pwsh shell exec execute terminal run_shell_command run_in_terminal run_terminal_command \
    run_command run_commands execute_command execute_bash execute_pwsh shell_command pre_run_command file_system.bash";
const LINE_KEYS: &[&str] = &["command", "cmd", "command_line", "CommandLine", "commands"];
const DIRECTORY_KEYS: &[&str] = &[
    "workdir",
    "working_directory",
    "cwd",
    "Cwd",
    "dir_path",
    "directory",
];
const PATH_KEYS: &[&str] = &[
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "target_file",
    "TargetFile",
];
const CONTENT_KEYS: &[&str] = &["content", "contents", "file_text", "text", "CodeContent"];
/// Text that goes into the file at a place which the input does not spell out.
const FRAGMENT_KEYS: &[&str] = &[
    "new_source",
    "insert_text",
    "code",
    "code_edit",
    "newCode",
    "diff",
];
const OLD_KEYS: &[&str] = &[
    "old_string",
    "old_str",
    "oldString",
    "oldStr",
    "old_text",
    "oldText",
    "before",
    "TargetContent",
];
const NEW_KEYS: &[&str] = &[
    "new_string",
    "new_str",
    "newString",
    "newStr",
    "new_text",
    "newText",
    "after",
    "ReplacementContent",
];
const EVERY_MATCH_KEYS: &[&str] = &[
    "replace_all",
    "replaceAll",
    "change_all",
    "AllowMultiple",
    "allow_multiple",
];
const EDIT_LIST_KEYS: &[&str] = &[
    "edits",
    "changes",
    "ReplacementChunks",
    "replacements",
    "files",
];
const PATCH_KEYS: &[&str] = &["patch", "patchText", "input", "command"];

#[derive(Debug)]
pub enum Step {
    Write(String),
    Append(String),
    Replace {
        old: String,
        new: String,
        every: bool,
    },
    Patch(Vec<patch::Chunk>),
    Delete,
    MoveTo(String),
}

/// Paths are as the agent gave them.
#[derive(Debug)]
pub enum Effect {
    Run {
        line: String,
        directory: Option<String>,
    },
    Change {
        path: String,
        step: Step,
    },
    /// Of a path or a URL.
    Access {
        how: Use,
        target: String,
        search: Option<Search>,
    },
    Text {
        role: Role,
        text: String,
    },
}

fn field<'v>(input: &'v Value, keys: &[&str]) -> Option<&'v str> {
    keys.iter().find_map(|key| input.get(key)?.as_str())
}

pub fn path_of(input: &Value) -> Option<&str> {
    field(input, PATH_KEYS)
}

/// A list, which one client sends as JSON text.
fn list(value: &Value) -> Option<Vec<Value>> {
    value
        .as_array()
        .cloned()
        .or_else(|| serde_json::from_str(value.as_str()?).ok())
}

fn changing(steps: Vec<(String, Step)>) -> Vec<Effect> {
    steps
        .into_iter()
        .map(|(path, step)| Effect::Change { path, step })
        .collect()
}

/// For a call that is neither shell nor write.
pub fn of_other(call: &ToolCall) -> Vec<Effect> {
    let mut effects = access::of(&call.tool, &call.input);
    effects.push(Effect::Text {
        role: Role::Argument,
        text: strings_in(&call.input),
    });
    effects
}

/// In order.
pub fn of(call: &ToolCall) -> Result<Vec<Effect>> {
    // VS Code's tool for tasks holds the command one level down.
    let task = call
        .input
        .get("task")
        .filter(|task| task["command"].is_string());
    let (tool, input) = (call.tool.to_lowercase(), task.unwrap_or(&call.input));
    let patch = input.as_str().or_else(|| field(input, PATCH_KEYS));
    let is_shell = listed(SHELL_TOOLS, &tool);
    if let Some(patch) = patch.filter(|text| {
        !is_shell
            && (listed("apply_patch applypatch", &tool)
                || text.trim_start().starts_with(patch::BEGIN))
    }) {
        return Ok(changing(patch::parse(patch)?));
    }
    let steps = if is_shell {
        Vec::new()
    } else {
        file_steps(&tool, input, None)
    };
    if !steps.is_empty() {
        return Ok(changing(steps));
    }
    // File editors use `command` for a verb such as `view`.
    let is_verb = !is_shell
        && path_of(input).is_some()
        && field(input, &["command"]).is_some_and(|verb| !verb.contains(' '));
    let typed_in = field(input, &["Input", "input", "text", "chars"])
        .filter(|_| listed("manage_task process.write write_bash write_stdin", &tool));
    let lines = match LINE_KEYS
        .iter()
        .find_map(|key| Some((*key, input.get(key).filter(|value| !value.is_null())?)))
        .filter(|_| !is_verb)
    {
        Some(("commands", commands)) => list(commands)
            .map(|lines| lines.iter().filter_map(line_of).collect())
            .or_else(|| Some(vec![line_of(commands)?])),
        Some(_) => line_of(input).map(|line| vec![line]),
        None => typed_in.map(|line| vec![line.to_owned()]),
    };
    ensure!(
        lines.is_some() || !is_shell,
        "the hook's payload holds no command for {}",
        call.tool
    );
    let is_writer = listed(
        "write edit multiedit notebookedit create write_file create_file",
        &tool,
    );
    if is_writer {
        // Its text is under a key, or in a form, that is not known here.
        let path = path_of(input)
            .with_context(|| format!("the hook's payload names no file for {}", call.tool))?;
        return Ok(changing(vec![(
            path.to_owned(),
            Step::Append(strings_in(input)),
        )]));
    }
    let run = |line| Effect::Run {
        line,
        directory: field(input, DIRECTORY_KEYS).map(str::to_owned),
    };
    Ok(lines.map_or_else(
        || of_other(call),
        |lines| lines.into_iter().map(run).collect(),
    ))
}

/// A line as text, as a list of words, or as a program with `args`.
fn line_of(command: &Value) -> Option<String> {
    let quoted = |words: &Value| {
        words
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .map(shell_quote)
            .collect::<Vec<_>>()
            .join(" ")
    };
    match command {
        Value::String(line) => Some(line.clone()),
        Value::Array(_) => Some(quoted(command)),
        _ => {
            let line = line_of(
                LINE_KEYS
                    .iter()
                    .find_map(|key| command.get(key).filter(|value| !value.is_null()))?,
            )?;
            let args = ["args", "arguments"]
                .iter()
                .find_map(|key| command.get(key))
                .map(|args| args.as_str().map_or_else(|| quoted(args), str::to_owned));
            Some(args.map(|args| format!("{line} {args}")).unwrap_or(line))
        }
    }
}

/// Every key and string, one a line.
pub fn strings_in(value: &Value) -> String {
    fn push(value: &Value, text: &mut String) {
        match value {
            Value::String(string) => text.extend([string, "\n"]),
            Value::Array(items) => items.iter().for_each(|item| push(item, text)),
            Value::Object(fields) => fields.iter().for_each(|(key, field)| {
                text.extend([key, "\n"]);
                push(field, text);
            }),
            _ => {}
        }
    }
    let mut text = String::new();
    push(value, &mut text);
    text
}

fn file_steps(tool: &str, input: &Value, outer_path: Option<&str>) -> Vec<(String, Step)> {
    let path = path_of(input).or(outer_path);
    if let Some(edits) = EDIT_LIST_KEYS
        .iter()
        .find_map(|key| list(input.get(key)?).filter(|edits| edits.iter().any(Value::is_object)))
        .filter(|_| outer_path.is_none())
    {
        return edits
            .iter()
            .flat_map(|edit| file_steps(tool, edit, path.or(Some(""))))
            .filter(|(path, _)| !path.is_empty())
            .collect();
    }
    if let (Some(source), Some(destination)) = (
        field(input, &["source"]),
        field(input, &["destination"]).filter(|_| tool.contains("move")),
    ) {
        return vec![(source.to_owned(), Step::MoveTo(destination.to_owned()))];
    }
    let verb = field(input, &["mode", "command"]).unwrap_or_default();
    // Models fill the fields that a verb does not use with empty text.
    let content = field(input, CONTENT_KEYS);
    let used = |keys| {
        field(input, keys).filter(|text| !text.is_empty() || content.is_none_or(str::is_empty))
    };
    let step = match (used(OLD_KEYS), used(NEW_KEYS), content) {
        (Some(old), new, _) => {
            let every = EVERY_MATCH_KEYS
                .iter()
                .any(|key| input[key] == true || input[key] == "true")
                || input["expected_replacements"].as_u64() > Some(1);
            Some(Step::Replace {
                old: old.to_owned(),
                new: new.unwrap_or_default().to_owned(),
                every,
            })
        }
        (None, None, Some(content)) if verb != "append" && !tool.contains("append") => {
            Some(Step::Write(content.to_owned()))
        }
        _ if verb == "delete"
            || listed(
                "delete delete_file remove_file",
                tool.rsplit("__").next().unwrap_or(tool),
            ) =>
        {
            Some(Step::Delete)
        }
        (None, new, content) => {
            let fragment = || {
                FRAGMENT_KEYS
                    .iter()
                    .find_map(|key| {
                        input
                            .get(key)
                            .filter(|text| text.is_string() || text.is_array())
                    })
                    .map(strings_in)
            };
            new.or(content)
                .map(str::to_owned)
                .or_else(fragment)
                .map(Step::Append)
        }
    };
    path.map(str::to_owned).zip(step).into_iter().collect()
}

/// The text after one step. An edit that does not fit has its new text added, so that it is still judged.
fn applied(before: &str, step: &Step) -> String {
    let with_lf = |text: &str| text.replace("\r\n", "\n");
    let extended = |fragment: &str| {
        [
            before,
            if before.is_empty() || before.ends_with('\n') {
                ""
            } else {
                "\n"
            },
            fragment,
        ]
        .concat()
    };
    match step {
        Step::Write(content) => content.clone(),
        Step::Append(fragment) => extended(fragment),
        Step::Replace { old, new, every } => {
            let (text, old) = (with_lf(before), with_lf(old));
            if old.is_empty() || !text.contains(&old) {
                extended(new)
            } else {
                text.replacen(&old, new, if *every { usize::MAX } else { 1 })
            }
        }
        Step::Patch(chunks) => patch::apply(&with_lf(before), chunks)
            .unwrap_or_else(|| extended(&patch::added_text(chunks))),
        Step::Delete | Step::MoveTo(_) => before.to_owned(),
    }
}

/// Each step by what it says it replaces and adds, for when the file that it was made on is no longer there to read.
pub fn edits_alone(effects: &[Effect], directory: &Path, root: &Path) -> Vec<Change> {
    let root = paths::slashed(root);
    let file = |path: &str, text: &str| {
        let path = paths::as_given(path, directory);
        Some(File::new(paths::below(&root, &path).unwrap_or(&path), text))
    };
    let edit = |effect: &Effect| {
        let Effect::Change { path, step } = effect else {
            return None;
        };
        Some(match step {
            Step::Write(text) | Step::Append(text) => Change::new(None, file(path, text)),
            Step::Replace { old, new, .. } => Change::new(file(path, old), file(path, new)),
            Step::Patch(chunks) => {
                let [old, new] = patch::sides(chunks);
                Change::new(file(path, &old), file(path, &new))
            }
            Step::Delete => Change::new(file(path, ""), None),
            Step::MoveTo(destination) => Change::new(file(path, ""), file(destination, "")),
        })
    };
    effects.iter().filter_map(edit).collect()
}

/// Each file as it is and as the steps would leave it, under its name as given and again under the one its links lead to.
pub fn changes(
    effects: &[Effect],
    directory: &Path,
    root: &Path,
    read_disk: bool,
) -> Result<Vec<Change>> {
    let (root, absolute) = (paths::slashed(root), |path: &str| {
        paths::as_given(path, directory)
    });

    let on_disk = |path: &str| {
        if read_disk {
            File::read(Path::new(&paths::real(path)), path)
        } else {
            Ok(None)
        }
    };
    // By path: its baseline, and its text after the steps so far.
    let mut files: BTreeMap<String, (Option<File>, Option<String>)> = BTreeMap::new();
    for effect in effects {
        let Effect::Change { path, step } = effect else {
            continue;
        };
        let path = absolute(path);
        let (old, text) = match files.remove(&path) {
            Some(state) => state,
            None => {
                on_disk(&path).map(|old| (old.clone(), old.map(|old| old.text().to_owned())))?
            }
        };
        let text = Some(applied(&text.unwrap_or_default(), step))
            .filter(|_| !matches!(step, Step::Delete));
        let old = old.or_else(|| text.is_none().then(|| File::new(&path, "")));
        files.insert(
            if let Step::MoveTo(destination) = step {
                absolute(destination)
            } else {
                path
            },
            (old, text),
        );
    }
    let mut changes: Vec<Change> = Vec::new();
    for (path, (old, text)) in files {
        let inside = |path: String| {
            paths::below(&root, &path)
                .map(str::to_owned)
                .unwrap_or(path)
        };
        let names = |path: &str| [inside(path.to_owned()), inside(paths::real(path))];
        let (new_names, old_names) = (names(&path), old.as_ref().map(|old| names(&old.path)));
        for index in (0..2).filter(|index| *index == 0 || new_names[0] != new_names[1]) {
            let before = old
                .as_ref()
                .zip(old_names.as_ref())
                .map(|(old, names)| File::new(&names[index], old.bytes()));
            changes.push(Change::new(
                before,
                text.as_deref()
                    .map(|text| File::new(&new_names[index], text)),
            ));
        }
    }
    Ok(changes)
}
