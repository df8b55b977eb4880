//! The command line: a file per command, and all output for people.

#[macro_use]
mod out;

mod accept;
mod add;
mod aliases;
mod allow;
mod bundle;
mod check;
mod ci_gate;
mod ci_host;
mod compile;
mod compliance;
mod doctor;
mod draft;
mod eval;
mod eval_export;
mod explain;
mod findings;
mod floor;
mod gateway;
mod global;
mod help;
mod history;
mod init;
mod install;
mod inventory;
mod list;
mod live;
mod log;
mod mcp;
mod new;
mod plugin;
mod reference;
mod registry;
mod replay;
mod report;
mod review;
mod scan;
mod seed;
mod status;
mod stop;
mod sync;
mod toggle;
mod undo;
mod uninstall;
mod update;
mod workspace;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::policy::remote::BadPin;
use crate::util::{paths, text};
pub use reference::{agents_page, catalog_registry, cli_page, policies_page};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success,
    /// A finding, or an operation that failed.
    Failure,
    /// Bad usage, a refusal, or "could not decide".
    Refused,
    /// Another program's code.
    Child(u8),
}

impl Exit {
    fn failing_if(failed: bool) -> Self {
        if failed { Self::Failure } else { Self::Success }
    }
}

/// An error that exits 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refusal(String);

fn refusal(cause: impl std::fmt::Display) -> anyhow::Error {
    Refusal(format!("{cause:#}")).into()
}

#[derive(Debug, Clone, Default, Args)]
struct Repo {
    /// Any folder in the repository
    #[arg(long, value_name = "DIR", alias = "root", global = true)]
    repo: Option<PathBuf>,
}

impl Repo {
    fn root_or_global(&self, is_global: bool) -> Result<PathBuf> {
        if !is_global {
            return self.root();
        }
        paths::global_root()
            .ok_or_else(|| refusal("nothing protects every folder yet; run `chock init --global`"))
    }

    fn root(&self) -> Result<PathBuf> {
        let given = self.repo.clone().unwrap_or_else(|| ".".into());
        let dir = given
            .canonicalize()
            .map_err(|cause| refusal(format!("cannot open {}: {cause}", given.display())))?;
        ensure!(
            dir.is_dir(),
            Refusal(format!("{} is not a folder", given.display()))
        );
        Ok(paths::project_root(&dir).unwrap_or(&dir).to_owned())
    }
}

/// Write a rule for your coding agents once, and enforce it in their hooks, git's hooks, CI and MCP.
#[derive(Parser)]
#[command(name = "chock", disable_version_flag = true, max_term_width = 110)]
#[command(after_help = "Example:\n  chock init --preset recommended")]
struct Cli {
    /// Print the version
    #[arg(short = 'V', long)]
    version: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Set a repository up, and create it if need be
    #[command(after_help = "Example:\n  chock init --preset recommended --agents claude codex")]
    Init(init::Init),
    /// Install policies from the catalog, then sync
    #[command(after_help = "Example:\n  chock add protect-main-branch --preset secrets")]
    Add(add::Add),
    /// Get past a wrong refusal: once, or with an exception
    #[command(
        after_help = "Example:\n  chock allow 7KQ2MX\n  chock allow scan-secrets --path fixtures/ --reason 'Fake keys for tests'\n  chock allow --host staging.example.com"
    )]
    Allow(allow::Allow),
    /// Refresh the baseline and the policies from where they came from
    #[command(after_help = "Example:\n  chock update --check")]
    Update(update::Update),
    /// Sum up what chock did, in one repository or many
    #[command(
        after_help = "Example:\n  chock report --since 7d --output report.html . ../api teammate.json"
    )]
    Report(report::Report),
    /// Show the catalog, or one policy in full
    #[command(after_help = "Example:\n  chock list scan-secrets")]
    List(list::List),
    /// Delete a policy, then sync
    #[command(after_help = "Example:\n  chock remove limit-diff-size")]
    Remove(toggle::Target),
    /// Switch a policy or a draft on
    #[command(after_help = "Example:\n  chock enable block-no-verify")]
    Enable(toggle::Target),
    /// Switch a policy off and keep its files
    #[command(after_help = "Example:\n  chock disable block-no-verify")]
    Disable(toggle::Target),
    /// Compile the policies and wire every hook
    #[command(alias = "recompile", after_help = "Example:\n  chock sync --dry-run")]
    Sync(sync::Sync),
    /// Compile the policies without touching any hook
    #[command(after_help = "Example:\n  chock compile scan-secrets")]
    Compile(compile::Compile),
    /// Show what is enforced where, or the decision log
    #[command(
        alias = "policies",
        after_help = "Example:\n  chock status --only log --since 7d"
    )]
    Status(status::Status),
    /// Check that every hook is really wired, and say how to mend it
    #[command(after_help = "Example:\n  chock doctor --live")]
    Doctor(doctor::Doctor),
    /// Check the policies, or judge a pull request or the history
    #[command(after_help = "Example:\n  chock check --event ci --base origin/main")]
    Check(check::Check),
    /// Run the policies' eval suites
    #[command(after_help = "Example:\n  chock eval block-no-verify")]
    Eval(eval::Eval),
    /// Show how a command or a file would be judged, and run nothing
    #[command(after_help = "Example:\n  chock explain 'git push --force'")]
    Explain(explain::Explain),
    /// Show what would have been stopped in your agents' past sessions
    #[command(after_help = "Example:\n  chock replay --preset recommended --since 30d")]
    Replay(replay::Replay),
    /// Run the file gates over what is already in the working tree
    #[command(after_help = "Example:\n  chock scan src --policy scan-secrets")]
    Scan(scan::Scan),
    /// Write a policy, a skill or a subagent to start from
    #[command(after_help = "Example:\n  chock new policy no-terraform-apply --kind command")]
    New(new::New),
    /// Take chock's hooks, entries and blocks out
    #[command(after_help = "Example:\n  chock uninstall --purge --dry-run")]
    Uninstall(uninstall::Uninstall),
    /// Refuse every tool call of an agent until a person resumes
    #[command(
        after_help = "Example:\n  chock stop --agent codex --reason 'looping on the deploy script'"
    )]
    Stop(stop::Stop),
    /// Lift a stop
    #[command(after_help = "Example:\n  chock resume")]
    Resume(stop::Resume),
    /// Bring back what an agent deleted, overwrote or discarded
    #[command(after_help = "Example:\n  chock undo --turn --dry-run")]
    Undo(undo::Undo),
    /// Show a timeline of the decision log
    #[command(after_help = "Example:\n  chock incident --since 24h --format md --share")]
    Incident(log::incident::Incident),
    /// Judge the tool calls that go to an MCP server
    #[command(after_help = "Example:\n  chock gateway wrap .mcp.json")]
    Gateway(gateway::Gateway),
    /// Write managed settings for an administrator to deploy
    #[command(after_help = "Example:\n  chock emit --managed claude_code --out managed")]
    Emit(plugin::Emit),
    /// Package policies as agent plugins
    #[command(
        subcommand,
        after_help = "Example:\n  chock plugin build --format claude --out-dir dist"
    )]
    Plugin(plugin::Plugin),
    /// Index built plugins as a marketplace
    #[command(
        subcommand,
        after_help = "Example:\n  chock marketplace build --dist dist --tree claude"
    )]
    Marketplace(plugin::Marketplace),
    /// Build one bundle of policies for one agent, with no repository
    #[command(after_help = "Example:\n  chock install --client claude-code --preset recommended")]
    Install(install::Install),
    /// Switch members of an installed bundle on and off
    #[command(after_help = "Example:\n  chock bundle off block-no-verify --scope user")]
    Bundle(bundle::Bundle),
    /// Show which controls of a framework the policies claim
    #[command(after_help = "Example:\n  chock compliance report --framework eu_ai_act")]
    Compliance(compliance::Compliance),
    /// Query the installed policies and skills
    #[command(after_help = "Example:\n  chock registry get scan-secrets")]
    Registry(registry::Registry),
    /// Add the skill that teaches an agent to write policies
    #[command(after_help = "Example:\n  chock install-skills")]
    InstallSkills(new::InstallSkills),
    /// Serve java-security's rules to an agent that is planning a change, over MCP
    #[command(after_help = "Example:\n  chock mcp --repo .")]
    Mcp(Repo),
    /// Record or check evidence that checks were run on a diff
    #[command(after_help = "Example:\n  chock review emit --base origin/main")]
    Review(review::Review),
    /// Export one client's log lines for a bug report
    #[command(
        subcommand,
        after_help = "Example:\n  chock witness export --client claude --since 7d"
    )]
    Witness(log::witness::Witness),
    /// Print a JSON Schema, for completion in editors
    #[command(after_help = "Example:\n  chock schema manifest > manifest.schema.json")]
    Schema { file: reference::SchemaOf },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  chock completions zsh > _chock")]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = "Example:\n  chock man > chock.1")]
    Man,
    #[command(flatten)]
    Alias(aliases::Alias),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Init(command) => command.run(),
            Self::Add(command) => command.run(),
            Self::Update(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Allow(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Remove(target) => target.remove(),
            Self::Enable(target) => target.switch(true),
            Self::Disable(target) => target.switch(false),
            Self::Sync(command) => command.run(),
            Self::Compile(command) => command.run(),
            Self::Status(command) => command.run(),
            Self::Doctor(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Scan(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Uninstall(command) => command.run(),
            Self::Stop(command) => command.run(),
            Self::Resume(command) => command.run(),
            Self::Undo(command) => command.run(),
            Self::Incident(command) => command.run(),
            Self::Gateway(command) => command.run(),
            Self::Emit(command) => command.run(),
            Self::Plugin(command) => command.run(),
            Self::Marketplace(command) => command.run(),
            Self::Install(command) => command.run(),
            Self::Bundle(command) => command.run(),
            Self::Compliance(command) => command.run(),
            Self::Registry(command) => command.run(),
            Self::InstallSkills(command) => command.run(),
            Self::Mcp(repo) => mcp::serve(&repo.root()?),
            Self::Review(command) => command.run(),
            Self::Witness(command) => command.run(),
            Self::Schema { file } => out::json(&reference::schema(file)),
            Self::Completions { shell } => generated(|script| {
                clap_complete::generate(shell, &mut Cli::command(), "chock", script);
                Ok(())
            }),
            Self::Man => generated(|page| {
                clap_mangen::Man::new(Cli::command().version(env!("CARGO_PKG_VERSION")))
                    .render(page)
            }),
            Self::Alias(alias) => alias.run(),
        }
    }
}

fn generated(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<Exit> {
    let mut bytes = Vec::new();
    write(&mut bytes).context("cannot generate it")?;
    say!("{}", text::decode(&bytes).trim_end());
    Ok(Exit::Success)
}

/// Gives the exit code.
pub fn run() -> u8 {
    let mut cli = help::grouped(Cli::command());
    let parsed = cli.try_get_matches_from_mut(std::env::args_os());
    let outcome = match parsed.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(Cli { version: true, .. }) => {
            generated(|line| std::io::Write::write_all(line, env!("CARGO_PKG_VERSION").as_bytes()))
        }
        Ok(Cli { command: None, .. }) => {
            Ok(cli.print_help().map_or(Exit::Failure, |()| Exit::Success))
        }
        Ok(Cli {
            command: Some(command),
            ..
        }) => command.run(),
        Err(usage) => {
            // A usage error quotes the argument, which may be a secret.
            match crate::secrets::redact::outgoing(&usage.to_string()) {
                std::borrow::Cow::Owned(hidden) if usage.use_stderr() => {
                    out::aside(hidden.trim_end())
                }
                _ => _ = usage.print(),
            }
            Ok(if usage.use_stderr() {
                Exit::Refused
            } else {
                Exit::Success
            })
        }
    };
    let outcome = outcome.and_then(|exit| {
        out::LOST.get().map_or(Ok(exit), |cause| {
            Err(refusal(format!("cannot print: {cause}")))
        })
    });
    let exit = outcome.unwrap_or_else(|cause| {
        out::error(&format!("{cause:#}"));
        if cause.is::<Refusal>() || cause.is::<BadPin>() {
            Exit::Refused
        } else {
            Exit::Failure
        }
    });
    match exit {
        Exit::Success => 0,
        Exit::Failure => 1,
        Exit::Refused => 2,
        Exit::Child(code) => code,
    }
}
