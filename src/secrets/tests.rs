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
        "url(data:font/ttf;base64,AAEAAAASAQAABAAgRFNJRwAAAAEAAAbcAAAACP//AK~IAAAQRBuEGJgB8AAAABgY6LAD//w)",
        "# <dir> <dump> <pa~ss>\n\nUUID=5c1f0b7e-83da-4e26-a1f9-7d40c2be6a35 / 0 0",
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
        [|]|FAKE0FAKE0FAKE0FAKE0|kind: Secret|data:|  |- |${|:-|<|>|name=|value=|,|:AA|8Q~|sessiontoken|1\t|→|x|-h|string|r#|\
        login(| or |</key><string>|{|}|\"kind\":\"Secret\"|>-|.G"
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
                .chain(recognisable(&text))
                .all(|found| text.get(found.span).is_some()),
            "{text:?}"
        );
        assert!(
            held::find(&text)
                .into_iter()
                .all(|found| text.get(found.span).is_some()),
            "{text:?}"
        );
        redact::redact(&text);
    }
}

#[test]
fn a_key_is_recognised_whole_whatever_starts_its_lines() {
    let body = "FAKE7q2Lm9Xv4Rt8".repeat(4);
    let lines = [
        "-----BEG~IN PRIVATE KEY-----",
        &body,
        &body,
        "-----END PRIVATE KEY-----",
    ];
    for prefix in ["-", "12-", "deploy/production/tls.pem-12-", "> "] {
        // Output may stop before the footer.
        for shown in [&lines[..], &lines[..3]] {
            let text = format!("{prefix}{}", shown.join(&format!("\n{prefix}"))).replace('~', "");
            let spans: Vec<_> = recognisable(&text)
                .into_iter()
                .map(|found| (found.span.start, found.span.end))
                .collect();
            assert_eq!(spans, [(prefix.len(), text.len())], "{text}");
        }
    }
}

#[test]
fn an_aws_secret_is_recognised_beside_its_id() {
    let kinds = |after: &str| {
        let text = format!("AK~IAFAKE0FAKE0FAKE00,{after}\n").replace('~', "");
        recognisable(&text)
            .into_iter()
            .map(|found| found.what)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        kinds("FAKE7q2Lm9Xv4Rt8Kp3Zw/FAKE5n1Bc6Dy2Hj8Ts"),
        [vendors::AWS_KEY_ID, vendors::AWS_SECRET]
    );
    assert_eq!(
        kinds(&"0f9e1d8c2b7a3f6e4d5c".repeat(2)),
        [vendors::AWS_KEY_ID]
    );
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

#[test]
fn every_row_of_the_table_finds_a_token_of_its_own_shape() {
    let mut random = fastrand::Rng::with_seed(5);
    for token in TOKENS {
        for prefix in token.prefixes.split(' ') {
            // A random value is now and then too regular to count, so most of several must be found.
            let is_found = |text: &String| !recognisable(&format!("use({text})")).is_empty();
            let samples: Vec<String> = (0..20).map(|_| token.sample(prefix, &mut random)).collect();
            let found = samples
                .iter()
                .filter(|text| is_found(text) || prefix == "eyJ" && !rules("f", text).is_empty())
                .count();
            assert!(found >= 12, "{prefix}: {found} of 20");
        }
    }
}

#[test]
fn a_settings_file_gives_up_its_secrets_and_nothing_else() {
    let text = "PORT=3000\nAPI_KEY=\nexport DB_PASSWORD='two words' # é\n# OLD_TOKEN=FAKE0old\nPUBLIC_KEY=FAKE7q2Lm9Xv4Rt8Kp3Zw\n\
        RPC=https://rpc.example/v2/FAKE7q2Lm9Xv4Rt8Kp3Zw\nKEY_FILE=./a.pem\n  \"secret\": \"FAKE0json\",\n";
    let values: Vec<&str> = held::find(text)
        .into_iter()
        .map(|found| &text[found.span])
        .collect();
    assert_eq!(
        values,
        [
            "two words",
            "FAKE0old",
            "FAKE7q2Lm9Xv4Rt8Kp3Zw",
            "FAKE0json"
        ]
    );
}
