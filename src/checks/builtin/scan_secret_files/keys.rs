//! Private keys and key stores, in text and in binary.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use memchr::memmem;

use super::content;
use crate::check::Hit;
use crate::model::File;
use crate::secrets::{pem, values};

const MIN_KEY_CHARACTERS: usize = 40;
const WINDOW: usize = 64;

fn key(is_encrypted: bool, what: &str) -> Hit {
    Hit::new(if is_encrypted {
        "encrypted-key"
    } else {
        "private-key"
    })
    .detail(what)
}

/// The encoded text of a key's body, if there is enough of it and it is varied enough to be a key.
pub fn key_material(body: &str) -> Option<String> {
    let unescaped = body
        .replace("\\n", "\n")
        .replace("\\r", "\n")
        .replace("\\/", "/");
    let runs = unescaped.split(|c: char| !u8::try_from(c).is_ok_and(values::is_base64));
    let encoded: String = runs.filter(|run| run.len() >= 16).collect();
    let least = if encoded.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        3.5
    } else {
        4.5
    };
    let is_key = encoded.len() >= MIN_KEY_CHARACTERS
        && encoded
            .as_bytes()
            .windows(WINDOW.min(encoded.len()))
            .step_by(4)
            .any(|window| values::entropy(window) >= least);
    is_key.then_some(encoded)
}

pub fn pem_blocks(file: &File) -> Vec<Hit> {
    let text = file.text();
    let hits = memmem::find_iter(text.as_bytes(), "-----BEGIN").filter_map(|at| {
        let block = pem::Block::at(text, at)
            .filter(|block| block.is_private_key() || block.label.starts_with("OpenVPN"))?;
        let body = &text[block.body];
        let material = key_material(body)?;
        let start = BASE64_STANDARD.decode(&material[..32]).unwrap_or_default();
        let cipher = start.strip_prefix(b"openssh-key-v1\0");
        let is_encrypted = block.label.contains("ENCRYPTED")
            || body.contains("4,ENCRYPTED")
            || cipher.is_some_and(|cipher| !cipher.starts_with(b"\0\0\0\x04none"));
        Some(
            key(is_encrypted, "a private key in PEM form")
                .line(file.line_at(at).number)
                .key(material),
        )
    });
    hits.collect()
}

pub fn putty(file: &File) -> Vec<Hit> {
    let (mut hits, mut header, mut is_encrypted) = (Vec::new(), None, false);
    for line in file.lines() {
        match line.text.trim().split_once(':') {
            Some((field, _)) if field.starts_with("PuTTY-User-Key-File-") => {
                (header, is_encrypted) = (Some(line.number), false)
            }
            Some(("Encryption", cipher)) => is_encrypted = cipher.trim() != "none",
            Some(("Private-Lines", _)) => {
                let first_line = file.line(line.number + 1).text.trim();
                hits.extend(header.take().map(|header| {
                    key(is_encrypted, "a PuTTY key")
                        .line(header)
                        .key(first_line)
                }));
            }
            _ => {}
        }
    }
    hits
}

/// What is inside the DER sequence that starts these bytes.
fn sequence(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [0x30, 0..=0x80, rest @ ..]
        | [0x30, 0x81, _, rest @ ..]
        | [0x30, 0x82, _, _, rest @ ..]
        | [0x30, 0x83, _, _, _, rest @ ..] => Some(rest),
        _ => None,
    }
}

pub fn binary_store(file: &File) -> Option<Hit> {
    // Object identifiers: PKCS#12's plain and shrouded key bags, Java's two key protectors, and password encryption.
    const KEY_BAGS: [&[u8]; 2] = [
        b"\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x01",
        b"\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x02",
    ];
    const JAVA_KEYS: [&[u8]; 3] = [
        b"\x2b\x06\x01\x04\x01\x2a\x02\x11",
        b"\x2b\x06\x01\x04\x01\x2a\x02\x13",
        b"SealedObject",
    ];
    const ENCRYPTION: [&[u8]; 2] = [
        b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05",
        b"\x06\x0a\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x01",
    ];
    const BROWSER_TABLES: [&[u8]; 5] = [
        b"moz_cookies",
        b"moz_logins",
        b"nssPrivate",
        b"password_value",
        b"encrypted_value",
    ];
    let bytes = file.bytes();
    let holds = |marks: &[&[u8]]| marks.iter().any(|mark| memmem::find(bytes, mark).is_some());
    let store = |has_key: bool| {
        Hit::new(if has_key {
            "secret-store"
        } else {
            "keyless-store"
        })
        .detail("a key store")
    };
    let hit =
        if let [0xfe, 0xed, 0xfe, 0xed, rest @ ..] | [0xce, 0xce, 0xce, 0xce, rest @ ..] = bytes {
            store(matches!(rest.get(8..12), Some([0, 0, 0, 1 | 3])) || holds(&JAVA_KEYS))
        } else if bytes.starts_with(b"SQLite format 3\0") {
            holds(&BROWSER_TABLES)
                .then(|| Hit::new("secret-store").detail("a browser's cookies or logins"))?
        } else {
            match sequence(bytes)? {
                [2, 1, 3, 0x30, ..] => store(holds(&KEY_BAGS)),
                [2, 1, 0 | 1, 0x30, _, 6, ..]
                | [2, 1, 0 | 1, 0x30, 0x82, _, _, 6, ..]
                | [2, 1, 0, 2, 0x41..=0x82, ..]
                | [2, 1, 1, 4, 0x14..=0x42, ..] => key(false, "a private key in DER form"),
                inside => {
                    let algorithm = sequence(inside)?;
                    ENCRYPTION
                        .iter()
                        .any(|id| algorithm.starts_with(id))
                        .then(|| key(true, "a private key in DER form"))?
                }
            }
        };
    Some(hit.key(content(file)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binary_stores_are_known_by_their_first_bytes() {
        let cases: [(&[u8], Option<&str>); 8] = [
            (
                b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70",
                Some("private-key"),
            ),
            (
                b"\x30\x82\x04\xa4\x02\x01\x00\x02\x82\x01\x01",
                Some("private-key"),
            ),
            (
                b"\x30\x81\x9b\x30\x57\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d",
                Some("encrypted-key"),
            ),
            (
                b"\x30\x82\x03\x00\x30\x82\x02\x00\xa0\x03\x02\x01\x02",
                None,
            ),
            (
                b"\x30\x82\x09\x00\x02\x01\x03\x30\x82",
                Some("keyless-store"),
            ),
            (
                b"\xfe\xed\xfe\xed\0\0\0\x02\0\0\0\x01\0\0\0\x01",
                Some("secret-store"),
            ),
            (
                b"SQLite format 3\0 CREATE TABLE moz_cookies",
                Some("secret-store"),
            ),
            (b"SQLite format 3\0 CREATE TABLE orders", None),
        ];
        for (bytes, rule) in cases {
            assert_eq!(
                binary_store(&File::new("f", bytes))
                    .map(|hit| hit.rule)
                    .as_deref(),
                rule,
                "{bytes:?}"
            );
        }
    }
}
