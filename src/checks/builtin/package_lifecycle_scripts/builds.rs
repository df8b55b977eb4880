//! The build hooks of Cargo, Go, Composer, `MSBuild` and Maven.

use super::{Hook, Hooks};
use crate::formats::packages::{Ecosystem, Format};
use crate::formats::tree::{self, Node};
use crate::formats::xml::{self, Document, Element};
use crate::model::File;
use crate::util::text::listed;

pub(super) fn cargo(file: &File, network_crates: &str) -> Hooks {
    let root = tree::toml(file.text())?;
    let mut hooks = Vec::new();
    for script in root
        .at(&["package", "build"])
        .one_or_many()
        .iter()
        .filter(|script| script.flag().is_none())
    {
        hooks.push(Hook::new(
            "cargo-build-script",
            "package.build",
            script.text(),
            script.line,
        ));
    }
    let mut switches = ["proc-macro", "proc_macro"]
        .map(|key| root.at(&["lib", key]))
        .into_iter();
    let as_type = root
        .at(&["lib", "crate-type"])
        .items()
        .iter()
        .find(|kind| kind.text() == "proc-macro");
    let switch = switches
        .find(|switch| switch.flag() == Some(true))
        .or(as_type);
    hooks.extend(
        switch.map(|switch| Hook::new("cargo-proc-macro", "lib.proc-macro", "", switch.line)),
    );
    let packages = Format::of(&file.path)
        .map(|format| format.read(file))
        .transpose()?
        .unwrap_or_default()
        .packages;
    for package in packages
        .iter()
        .filter(|package| package.section == "build-dependencies")
    {
        // The source is part of what makes it new, but its address is no signal.
        let identity = crate::util::text::sha256(format!("{:?}", package.source));
        let hook = Hook::new(
            "cargo-build-dependency",
            &package.name,
            &identity,
            package.line,
        );
        hooks.push(hook.refused_if(listed(
            network_crates,
            &Ecosystem::Cargo.fold(&package.name),
        )));
    }
    Ok(hooks)
}

pub(super) fn go_generate(file: &File) -> Vec<Hook> {
    let hooks = file
        .lines_with(&["//go:generate"])
        .into_iter()
        .filter_map(|line| {
            let command = line.text.trim_start().strip_prefix("//go:generate")?.trim();
            let hook = Hook::new("go-generate", "go:generate", command, line.number).shell();
            let run = command
                .strip_prefix("go ")
                .and_then(|rest| rest.trim_start().strip_prefix("run "));
            let target =
                run.and_then(|rest| rest.split_whitespace().find(|word| !word.starts_with('-')));
            let is_remote = target
                .and_then(|target| target.split_once('/'))
                .is_some_and(|(host, _)| host.contains('.') && !host.starts_with('.'));
            Some(if is_remote {
                hook
            } else {
                hook.only_with_signal()
            })
        });
    hooks.collect()
}

pub(super) fn composer(file: &File, events: &str) -> Hooks {
    let root = tree::json(file.text())?;
    let scripts = root
        .all("scripts")
        .flat_map(Node::entries)
        .filter(|script| listed(events, &script.key));
    let hooks = scripts.flat_map(|script| {
        script.node.one_or_many().iter().map(|step| {
            let command = step.text().trim_start_matches('@');
            Hook::new("composer-script-fetch", &script.key, command, step.line)
                .shell()
                .only_with_signal()
        })
    });
    Ok(hooks.collect())
}

pub(super) fn msbuild(file: &File) -> Hooks {
    let document = Document::parse(file).map_err(xml::Error::unreadable)?;
    let is_hooked = |target: Element| {
        let name = target.attribute("Name").unwrap_or_default().to_lowercase();
        let at_start = target
            .parent()
            .and_then(|project| project.attribute("InitialTargets"))
            .unwrap_or_default();
        ["BeforeTargets", "AfterTargets"]
            .iter()
            .any(|key| target.attribute(key).is_some())
            || ["before", "after"]
                .iter()
                .filter_map(|when| name.strip_prefix(when))
                .chain([&*name])
                .any(|step| {
                    listed(
                        "build rebuild compile publish clean restore pack resolvereferences resgen",
                        step,
                    )
                })
            || at_start
                .split(';')
                .any(|first| first.trim().eq_ignore_ascii_case(&name))
    };
    let hooks = document
        .named("Exec DownloadFile PreBuildEvent PostBuildEvent")
        .filter_map(|element| {
            let hook = |rule, text| Hook::new(rule, element.name(), text, element.line());
            if element.is("DownloadFile") {
                return Some(
                    hook(
                        "msbuild-download",
                        element.attribute("SourceUrl").unwrap_or_default(),
                    )
                    .refused_if(true),
                );
            }
            let command = element
                .attribute("Command")
                .or_else(|| element.child_text("Command"))
                .unwrap_or(element.text());
            let runs_in_build = !element.is("Exec") || element.parent().is_some_and(is_hooked);
            (!command.is_empty()).then(|| {
                hook("msbuild-exec", command)
                    .shell()
                    .refused_if(runs_in_build)
            })
        });
    Ok(hooks.collect())
}

pub(super) fn maven(file: &File, plugins: &str) -> Hooks {
    let document = Document::parse(file).map_err(xml::Error::unreadable)?;
    let hooks = document
        .named("plugin")
        .filter(|plugin| plugin.parent().is_some_and(|list| list.is("plugins")))
        .filter_map(|plugin| {
            let name = plugin
                .child_text("artifactId")
                .filter(|name| listed(plugins, name))?;
            let settings = plugin
                .children()
                .filter(|child| child.is("executions configuration"))
                .flat_map(Element::descendants);
            // Ant's tasks keep their command in attributes.
            let words =
                settings.flat_map(|element| element.attribute_values().chain([element.text()]));
            Some(
                Hook::new(
                    "maven-exec-plugin",
                    name,
                    &words.collect::<Vec<_>>().join(" "),
                    plugin.line(),
                )
                .shell(),
            )
        });
    Ok(hooks.collect())
}
