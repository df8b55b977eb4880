//! Runs the eval suites of the policies in a folder: `chock eval [ID] --policies-dir DIR`.

use std::io::Write;

fn main() -> anyhow::Result<()> {
    let args: Vec<String> = std::env::args().skip(2).collect();
    let (root, mut out) = (std::env::current_dir()?, std::io::stdout());
    for dir in chock::policy::discover(&root, args.last().map_or("catalog", String::as_str))? {
        if args.len() < 3 || chock::text::base_name(&dir) == args[0] {
            let result = chock::eval::run(&chock::policy::Policy::read(&root, &dir)?, &root)?;
            for case in result.cases.iter().filter(|case| case.outcome != chock::eval::Outcome::Pass) {
                writeln!(out, "  {:?} {}: {}", case.outcome, case.id, case.detail)?;
            }
            writeln!(
                out,
                "{}: {} of {} pass",
                result.policy_id,
                result.count(chock::eval::Outcome::Pass),
                result.cases.len()
            )?;
        }
    }
    Ok(())
}
