//! The detector on single lines, odd encodings and random text. Every credential here is made up, and is written with
//! `~` inside it so that no scanner takes this file for a leak.

use super::*;

fn rules(path: &str, text: &str) -> Vec<&'static str> {
    find(&File::new(path, text.replace('~', "")))
        .iter()
        .map(|secret| secret.rule)
        .collect()
}

#[test]
fn each_kind_of_credential_is_found_once() {
    let cases = [
        ("vendor-token", "id AK~IAFAKE0FAKE0FAKE00"),
        ("vendor-token", "id ak~iafake0fake0fake00"),
        ("vendor-token", "xxxxAK~IAFAKE0FAKE0FAKE00"),
        ("vendor-token", r#""one\ngl~pat-FAKE0FAKE0FAKE0FAKE0""#),
        (
            "vendor-token",
            "API_TO~KEN=gh~p_FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0FAKE00",
        ),
        (
            "vendor-token",
            "dp.~st.dev.FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0",
        ),
        (
            "vendor-token",
            "/b?si~g=FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0%3D&se=2030-01-01&sv=2024-11-04",
        ),
        (
            "vendor-token",
            "ey~JhbGciOiJGQUtFIn0.ey~JzdWIiOiJGQUtFIn0.FAKE0",
        ),
        (
            "private-key",
            "-----BEG~IN PGP PRIVATE KEY BLOCK-----\nFAKE0FAKE0FAKE0FAKE0",
        ),
        (
            "named-value",
            "const API_K~EY: &'static str = \"FAKE0FAKE0FAKE\";",
        ),
        ("named-value", "config['jwt.sec~ret'] = b'FAKE!FAKE!FAKE'"),
        ("named-value", r#"{\"passw~ord\": \"FAKE0FAKE0FAKE\"}"#),
        ("named-value", "DB_PA~SS ?= FAKE0FAKE0FAKE0FAKE"),
        ("named-value", "passw~ord: FAKE0(FAKEFAKE"),
        (
            "url-login",
            "redis:~//:FAKE@pw@localhost:1,cache.internal:2/0",
        ),
        (
            "authorization-header",
            "set(\"Authori~zation\", \"Basic RkFLRTpGQUtFRkFLRQ==\")",
        ),
        ("command-password", "cu~rl -sSu 'me:FAKE0 pw' localhost"),
        (
            "command-password",
            "podman log~in --password FAKEpw registry.internal",
        ),
        (
            "command-password",
            "\"Bash(ssh~pass -p \\\"FAKEpw\\\" ssh -p 2222 me@box.internal)\"",
        ),
        ("command-password", "my~sqldump -uroot -pFAKEpw shop"),
        (
            "command-password",
            "PGPASS~WORD=FAKE0pw0 psql -h db.internal",
        ),
    ];
    for (rule, text) in cases {
        assert_eq!(rules("notes.txt", text), [rule], "{text}");
    }
}

#[test]
fn near_misses_pass() {
    let cases = [
        "AKIAIOSFODNN7EXAMPLE",
        "class AsiaPacificRegionSettings; task-0123456789abcdef0123456789",
        "msg.acknowledgementHeader.correlationIdentifier = keyJson.inner.value",
        "password: %DATABASE_PASSWORD%",
        "private_key = \"certs/server-2024.pem\"",
        "password = read_secret(",
        "SECRET_KEY=YOURSECRETKEYGOESHERE",
        r"const password = options.password;\n  go({password: urlPassword,\n",
        "password == another_thing9999",
        "amqp://guest:guest@queue.internal https://me:FAKEpw@api.example.org/",
        "Authorization: Basic authentication",
        "mysql -h 127.0.0.1 -pFAKE@pw && find /var/lib/mysql -print",
        "PGPASSWORD=FAKE0FAKE0FAKE0 psql --host=localhost",
        "sshpass -e ssh -p 2222 box.internal",
    ];
    for text in cases {
        assert_eq!(rules("notes.txt", text), [""; 0], "{text}");
    }
}

#[test]
fn a_bare_word_is_a_variable_only_in_source_code() {
    assert_eq!(rules("user.ts", "passw~ord: freshlyHashed,"), [""; 0]);
    assert_eq!(
        rules(
            "auth.js",
            "exports.Md5Passw~ord = AuthenticationMD5Password;"
        ),
        [""; 0]
    );
    assert_eq!(
        rules("ffi.rs", "pub Passw~ord: super::Win32::STRING,"),
        [""; 0]
    );
    assert_eq!(
        rules("user.yaml", "passw~ord: freshlyHashed"),
        ["named-value"]
    );
    assert_eq!(
        rules("Db.cs", "Open(\"Server=db;Passw~ord=freshlyHashed;\");"),
        ["named-value"]
    );
}

#[test]
fn no_encoding_hides_a_token() {
    let token = "AK~IAFAKE0FAKE0FAKE00".replace('~', "");
    let text = format!("é\nid {token}\n");
    let wide = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let versions = [
        wide(&text, u16::to_le_bytes),
        wide(&text, u16::to_be_bytes),
        wide(&format!("\u{feff}{text}"), u16::to_le_bytes),
        [
            wide("\u{feff}first\n", u16::to_le_bytes),
            text.clone().into_bytes(),
        ]
        .concat(),
        [vec![0; 100], vec![0xff], text.clone().into_bytes()].concat(),
        text.replace("E0F", "E\0\x30F").into_bytes(),
    ];
    for bytes in versions {
        let values: Vec<String> = find(&File::new("f", bytes.clone()))
            .into_iter()
            .map(|secret| secret.value)
            .collect();
        assert_eq!(values, [token.as_str()], "{bytes:?}");
    }
}

#[test]
fn spans_fit_their_lines_in_any_text() {
    let pieces: Vec<&str> = "password|--password|_TOKEN|api_key|=|:|: |\"|'|\\| |\n|\r|\0|é|…|://|@|curl |-u|-p|mysql |\
        sshpass |docker login |Authorization: |Bearer |-----BEGIN|-----| PRIVATE KEY|-----END|sig=|sk-|eyJ|.|dp.st.|(|)|\
        [|]|FAKE0FAKE0FAKE0FAKE0|x|-h|string|r#"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..30_000 {
        let text: String = (0..random.usize(1..14))
            .filter_map(|_| random.choice(&pieces).copied())
            .collect();
        let file = File::new(if random.bool() { "f.py" } else { "f" }, text.clone());
        for secret in find(&file) {
            assert!(
                file.line(secret.line).text.get(secret.span).is_some(),
                "{text:?}"
            );
        }
        assert!(
            suspects(&text)
                .into_iter()
                .all(|found| text.get(found.span).is_some()),
            "{text:?}"
        );
    }
}

#[test]
fn a_crowded_line_gives_few_findings_and_loses_no_value() {
    let line = "AK~IAFAKE0FAKE0FAKE00 ".replace('~', "").repeat(500);
    let secrets = find(&File::new("f", line));
    assert_eq!(secrets.len(), MAX_ON_ONE_LINE);
    assert_eq!(
        secrets
            .iter()
            .map(|secret| secret.value.len())
            .sum::<usize>(),
        500 * 20
    );
}
