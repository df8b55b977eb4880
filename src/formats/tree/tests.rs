use std::fmt::Write;

use super::*;

#[test]
fn every_format_gives_the_same_tree_and_lines() -> Result<(), Unreadable> {
    let trees = [
        json("{ // note\r\n\"a\": {\r\n\"on\": [1, \"x\", true,]}}")?,
        json5("{\na: {\non: [1, 'x', true]}}")?,
        toml("# note\n[a]\non = [1, 'x', true]\n")?,
        yaml("---\r\na:\r\n  on: [1, x, true]\r\n")?
            .documents
            .remove(0),
    ];
    for tree in trees {
        assert_eq!(tree.canonical(), r#"{"a":{"on":[1,"x",true]}}"#);
        assert_eq!(tree.at(&["a", "on"]).items()[1].line, 3);
        assert!(!tree.at(&["a", "b", "c"]).exists());
    }
    Ok(())
}

#[test]
fn a_repeated_key_keeps_every_value() -> Result<(), Unreadable> {
    for tree in [
        json("{\"a\": 1,\n\"\\u0061\": 2}")?,
        yaml("a: 1\n'a': 2")?.documents.remove(0),
    ] {
        assert_eq!(
            tree.all("a").map(Node::text).collect::<Vec<_>>(),
            ["1", "2"]
        );
        assert_eq!(
            (tree.get("a").text(), tree.repeated_keys()[0].line),
            ("2", 2)
        );
    }
    Ok(())
}

#[test]
fn yaml_expands_aliases_and_merges_in_each_document() -> Result<(), Unreadable> {
    let read = yaml(
        "a: &base {x: 1, y: 2}\nb:\n  y: 3\n  <<: *base\n---\n---\nc: !Ref d\nrun: |\n  one\n  two\nnone:\n",
    )?;
    let [first, second] = read.documents.as_slice() else {
        panic!("{read:?}")
    };
    assert_eq!(
        (first.get("b").canonical().as_str(), read.first_alias),
        (r#"{"x":1,"y":3}"#, Some(4))
    );
    assert_eq!(
        first
            .get("b")
            .entries()
            .iter()
            .map(|entry| entry.merged)
            .collect::<Vec<_>>(),
        [true, false]
    );
    assert_eq!(
        (second.get("c").tag.as_deref(), second.get("run").line),
        (Some("!Ref"), 9)
    );
    assert!(second.get("none").is_null() && second.get("none").exists());
    Ok(())
}

#[test]
fn hostile_input_is_unreadable() -> std::fmt::Result {
    let (mut wide, mut deep) = ("a0: &a0 [x]\n".to_owned(), "a0: &a0 [x]\n".to_owned());
    for level in 0..200 {
        writeln!(wide, "a{0}: &a{0} [*a{level}, *a{level}]", level + 1)?;
        writeln!(deep, "a{0}: &a{0} [*a{level}]", level + 1)?;
    }
    let nested = format!("{}{}", "[".repeat(200), "]".repeat(200));
    for text in [
        &wide,
        &deep,
        &nested,
        &"- ".repeat(100_000),
        "a: *b",
        "a: &a [*a]",
        "a: 1\0\nb: 2",
        "[a]: b",
    ] {
        assert!(yaml(text).is_err(), "{text}");
    }
    assert!(json(&nested).is_err() && toml(&format!("a = {nested}")).is_err());
    assert_eq!(
        json("{\n\"a\": 1\n\"b\": 2}").map_err(|fault| fault.line),
        Err(2)
    );
    Ok(())
}

#[test]
fn no_text_panics_a_reader() {
    let pieces = [
        "a", ": ", "\n", "  ", "- ", "&a ", "*a", "<<", "[", "]", "{", "}", "\"", ",", "=", "é",
        "|", "\r", "? ",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..5000 {
        let text: String = (0..random.usize(..14))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let documents = yaml(&text).map(|read| read.documents).unwrap_or_default();
        for tree in documents.into_iter().chain(json5(&text)).chain(toml(&text)) {
            tree.walk(&mut |_, node| assert!(node.exists(), "{text:?}"));
        }
    }
}
