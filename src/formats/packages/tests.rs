use super::*;

/// A path, its text, and what it lists: `name@version`, with `=alias`, `!` for local and `#n` for digests.
const SAMPLES: &[(&str, &str, &str)] = &[
    (
        "package.json",
        r#"{"dependencies": {"a": "npm:@s/b@1.0.0", "w": "workspace:*"}, "overrides": {"p@1": {".": "2", "c": "$a"}},
            "resolutions": {"**/@s/d": "3"}, "pnpm": {"overrides": {"e@>1>f@>=2": "4"}}}"#,
        "@s/b@1.0.0=a w@workspace:*! p@2 @s/d@3 f@4",
    ),
    (
        "package-lock.json",
        r#"{"packages": {"": {}, "node_modules/a/node_modules/@s/b": {"version": "1", "integrity": "sha512-A sha1-B"},
            "node_modules/w": {"link": true, "resolved": "libs/w"}}, "dependencies": {"c": {"version": "npm:d@2"}}}"#,
        "@s/b@1#2 w@! d@2=c",
    ),
    (
        "bun.lock",
        r#"{"packages": {"x/a": ["@s/b@1.0.0", "", {}, "sha512-A"],},}"#,
        "@s/b@1.0.0=a#1",
    ),
    (
        "pnpm-lock.yaml",
        "lockfileVersion: 5.4\npackages:\n  /@s/a/1.0.0_b@2:\n    resolution: {integrity: sha512-A}\n",
        "@s/a@1.0.0#1",
    ),
    (
        "pnpm-lock.yaml",
        "lockfileVersion: '9.0'\npackages:\n  a@1: {}\nsnapshots:\n  a@1:\n    dependencies: {b: c@2, d: 3.0.0(e@4)}\n",
        "a@1 c@2=b",
    ),
    (
        "yarn.lock",
        "# v1\n\"a@npm:b@^1\", b@^1, b@1:\n  version \"1.0.0\"\n  resolved \"https://r.example/b/-/b-1.0.0.tgz#ab\"\n",
        "b@1.0.0=a#1 b@1.0.0#1",
    ),
    (
        "yarn.lock",
        "__metadata:\n  cacheKey: 8\n\"a@npm:^1\":\n  resolution: \"a@npm:1.2.0\"\n  checksum: ab\n",
        "a@1.2.0#1",
    ),
    (
        "requirements/dev.txt",
        "-r x.txt\nA[b] == 1.0 ; os_name == 'nt' \\\n --hash=sha256:0\n./lib\nc  # d\n",
        "A@==1.0 c@",
    ),
    (
        "pyproject.toml",
        "[project]\nname='me'\ndependencies=['me[x]','a>=1']\n[tool.poetry.group.t.dependencies]\nb={path='b'}\n",
        "me@! a@>=1 b@!",
    ),
    (
        "setup.cfg",
        "[options]\ninstall_requires =\n  a>=1; os_name=='nt'\n  b\nsetup_requires = c; d\n",
        "a@>=1 b@ c@ d@",
    ),
    (
        "setup.py",
        "NEEDS = ['a']\nOTHER = ['no']\nsetup(name='no', install_requires=NEEDS, tests_require=read('no.txt'),\n extras_require={'x': ['b==1']})",
        "a@ b@==1",
    ),
    (
        "Pipfile",
        "[[source]]\nname='x'\n[dev-packages]\na={version='==1'}\n",
        "a@==1",
    ),
    (
        "uv.lock",
        "[[package]]\nname='a'\nversion='1'\nwheels=[{url='https://r.example/a.whl',hash='sha256:0'}]\n",
        "a@1#1",
    ),
    (
        "poetry.lock",
        "[[package]]\nname='a-b'\nversion='1'\n[metadata.files]\n'A.b'=[{file='f',hash='sha256:0'}]\n",
        "a-b@1#1",
    ),
    (
        "Cargo.toml",
        "[target.x.build_dependencies]\na={package='b',version='1'}\nc.workspace=true\n",
        "b@1=a c@!",
    ),
    (
        "Cargo.lock",
        "[[package]]\nname='a'\nversion='1'\nsource='sparse+https://r.example/'\n[metadata]\n'checksum a 1 (sparse+https://r.example/)'='0'",
        "a@1#1",
    ),
    (
        "go.mod",
        "require (\n\ta.example/x v1 // indirect\n\tb.example/y v2\n)\nreplace a.example/x=>c.example/z v3\n",
        "c.example/z@v3=a.example/x a.example/x@v1! b.example/y@v2",
    ),
    (
        "Gemfile",
        "gem 'a', '= 1' # gem 'no'\ngem(\"b\", path: 'b')\n",
        "a@= 1, b@!",
    ),
    (
        "x.gemspec",
        "s.add_dependency(%q<a>.freeze, [\">= 1\"])\n",
        "a@>= 1,",
    ),
    (
        "Gemfile.lock",
        "GEM\n  remote: https://r.example/\n  specs:\n    a (1)\n      b (> 0)\n\nCHECKSUMS\n  a (1) sha256=0\n",
        "a@1#1",
    ),
    (
        "composer.json",
        r#"{"require": {"php": "8", "a/b": "1"}}"#,
        "php@8! a/b@1",
    ),
    (
        "pom.xml",
        "<project><dependency><groupId>g</groupId><artifactId>a</artifactId></dependency></project>",
        "g:a@",
    ),
    (
        "build.gradle.kts",
        "api(\"g:a\") /* api 'g:no' */\ndependsOn('app:build')\nkapt group: 'g', name: 'b'\napi(project(':no'))\n",
        "g:a@ g:b@",
    ),
    (
        "libs.versions.toml",
        "[libraries]\na='g:a:1'\nb={group='g',name='b'}\n",
        "g:a@1 g:b@",
    ),
    (
        "App.csproj",
        "<Project><PackageReference Include='A' Version='1'/></Project>",
        "A@1",
    ),
    (
        "mix.exs",
        "{:ok, \"x\"}\n[{:a, \"~> 1\"},\n {:b, path: \"b\"}, {:c, \"1\", hex: :d}]",
        "a@~> 1 d@1=c",
    ),
    (
        "pubspec.yaml",
        "dependencies:\n  a: ^1\n  flutter: {sdk: flutter}\n",
        "a@^1 flutter@!",
    ),
    (
        "Package.swift",
        ".package(\n url: \"https://git.example/a/b.git\", from: \"1\"),\n.package(path: \"x\")",
        "git.example/a/b@",
    ),
];

fn read(path: &str, text: &str) -> Option<Read> {
    Format::of(path).map(|format| format.read(&File::new(path, text)))
}

fn shown(package: &Package) -> String {
    let alias = package
        .alias
        .as_ref()
        .map(|alias| format!("={alias}"))
        .unwrap_or_default();
    let digests = Some(package.digests.len())
        .filter(|count| *count > 0)
        .map(|count| format!("#{count}"));
    let local = if package.source.is_local() { "!" } else { "" };
    format!(
        "{}@{}{alias}{local}{}",
        package.name,
        package.version,
        digests.unwrap_or_default()
    )
}

#[test]
fn every_format_lists_its_packages_whatever_its_line_endings() {
    for (path, text, expected) in SAMPLES {
        for text in [
            (*text).to_owned(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            let listed = read(path, &text).map(|read| {
                read.map(|listing| {
                    listing
                        .packages
                        .iter()
                        .map(shown)
                        .collect::<Vec<_>>()
                        .join(" ")
                })
            });
            assert_eq!(listed, Some(Ok((*expected).to_owned())), "{path}");
        }
    }
}

#[test]
fn a_lock_that_could_be_read_in_two_ways_is_refused() {
    for (path, text) in [
        ("yarn.lock", "a@1:\n  version \"1\"\n  version \"2\"\n"),
        ("yarn.lock", "<<<<<<< ours\n"),
        ("pnpm-lock.yaml", "a: &x {}\npackages: *x\n"),
        ("go.sum", "a v1\n"),
        ("package-lock.json", "[]"),
    ] {
        assert!(read(path, text).is_some_and(|read| read.is_err()), "{text}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_lists_packages_on_its_own_lines() {
    let mut random = fastrand::Rng::with_seed(4);
    for (path, text, _) in SAMPLES.iter().cycle().take(SAMPLES.len() * 300) {
        let mut damaged: Vec<char> = text.chars().collect();
        for _ in 0..3 {
            let at = random.usize(..damaged.len());
            damaged.splice(
                at..=at,
                random
                    .choice(["", "é", "\"", "'", "@", "/", "\n", "(", ">", "\\"])
                    .unwrap_or_default()
                    .chars(),
            );
        }
        let damaged = String::from_iter(damaged);
        let packages = read(path, &damaged)
            .and_then(Result::ok)
            .unwrap_or_default()
            .packages;
        assert!(
            packages
                .iter()
                .all(|one| one.line <= damaged.lines().count() + 1),
            "{damaged}"
        );
    }
}
