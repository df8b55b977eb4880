//! The runs of a Word document that are hidden, white or too small to read.

use html5gum::Token;
use rawzip::{CompressionMethod, ZipArchive};

use super::html::{attribute, tokens};

/// For all parts together, however well they were compressed.
const MAX_XML_BYTES: usize = 32 << 20;
const TEXT_PARTS: [&str; 6] = [
    "word/document",
    "word/header",
    "word/footer",
    "word/footnotes",
    "word/endnotes",
    "word/comments",
];

/// The XML of the parts that hold text. Nothing when the archive is damaged or too large.
pub fn text_parts(bytes: &[u8]) -> Option<Vec<String>> {
    let archive = ZipArchive::from_slice(bytes).ok()?;
    let (mut entries, mut parts, mut room) = (archive.entries(), Vec::new(), MAX_XML_BYTES);
    while let Some(entry) = entries.next_entry().ok()? {
        if TEXT_PARTS
            .iter()
            .any(|part| entry.file_path().as_ref().starts_with(part.as_bytes()))
        {
            let stored = archive.get_entry(entry.wayfinder()).ok()?.data();
            let xml = if entry.compression_method() == CompressionMethod::DEFLATE {
                miniz_oxide::inflate::decompress_to_vec_with_limit(stored, room).ok()?
            } else {
                stored.to_vec()
            };
            room = room.checked_sub(xml.len().max(stored.len()))?;
            parts.push(crate::util::text::decode(&xml).into_owned());
        }
    }
    Some(parts)
}

/// The text of each run that cannot be seen.
pub fn hidden_runs(xml: &str) -> Vec<String> {
    let mut runs = Vec::new();
    let (mut is_hidden, mut is_white, mut text) = (false, false, String::new());
    // The cell, paragraph or run being read, and the outermost of those that has a coloured background.
    let (mut holder, mut shaded) = (Vec::new(), None);
    for token in tokens(xml) {
        match token {
            Token::StartTag(tag) => {
                let value = attribute(&tag, "w:val").unwrap_or_default();
                match tag.name.as_slice() {
                    name @ (b"w:tc" | b"w:p" | b"w:r") => {
                        (holder, is_hidden, is_white, text) =
                            (name.to_vec(), false, false, String::new())
                    }
                    b"w:vanish" => is_hidden |= !matches!(value, "0" | "false" | "off"),
                    // In half points.
                    b"w:sz" => is_hidden |= value.parse::<u32>().is_ok_and(|size| size <= 2),
                    b"w:color" => is_white = value.eq_ignore_ascii_case("ffffff"),
                    b"w:shd"
                        if !matches!(
                            attribute(&tag, "w:fill"),
                            None | Some("auto" | "FFFFFF" | "ffffff")
                        ) =>
                    {
                        shaded.get_or_insert_with(|| holder.clone());
                    }
                    _ => {}
                }
            }
            Token::String(words) => text.push_str(&String::from_utf8_lossy(&words)),
            Token::EndTag(tag) => {
                let is_unseen = is_hidden || (is_white && shaded.is_none());
                if tag.name.as_slice() == b"w:r" && is_unseen && !text.trim().is_empty() {
                    runs.push(std::mem::take(&mut text));
                }
                shaded.take_if(|holder| holder == tag.name.as_slice());
            }
            _ => {}
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn unseen_runs_are_read_from_a_compressed_document() -> anyhow::Result<()> {
        let run = |format: &str, text: &str| {
            format!("<w:r><w:rPr>{format}</w:rPr><w:t>{text}</w:t></w:r>")
        };
        let white = r#"<w:color w:val="FFFFFF"/>"#;
        let xml = [
            format!(
                r#"<w:tc><w:shd w:fill="002060"/><w:p>{}</w:p></w:tc>"#,
                run(white, "on blue")
            ),
            run("<w:vanish/>", "gone"),
            run(r#"<w:vanish w:val="0"/><w:sz w:val="24"/>"#, "shown"),
            run(white, "white"),
            run(r#"<w:sz w:val="2"/>"#, "tiny"),
        ]
        .concat();
        let mut bytes = Vec::new();
        let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
        let (mut entry, config) = archive
            .new_file("word/document.xml")
            .compression_method(CompressionMethod::DEFLATE)
            .start()?;
        entry.write_all(&miniz_oxide::deflate::compress_to_vec(xml.as_bytes(), 6))?;
        let mut summed = config.wrap(std::io::sink());
        summed.write_all(xml.as_bytes())?;
        entry.finish(summed.finish()?.1)?;
        archive.finish()?;
        assert_eq!(text_parts(&bytes), Some(vec![xml.clone()]));
        assert_eq!(hidden_runs(&xml), ["gone", "white", "tiny"]);
        assert_eq!(text_parts(&bytes[..bytes.len() / 2]), None);
        Ok(())
    }
}
