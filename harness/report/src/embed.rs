//! Streams the explorer's data into the page, so that its megabytes are never copied in memory.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

/// Users' text cannot spell this, since the templates escape it.
const DATA_ELEMENT: &str = r#"<script type="application/json" id="data">"#;

/// Writes `html` with `data` in its empty data element, if it has one.
pub fn write(out: &mut impl Write, html: &str, data: &impl Serialize) -> io::Result<()> {
    let Some((before, after)) = html.split_once(DATA_ELEMENT) else {
        return out.write_all(html.as_bytes());
    };
    write!(out, "{before}{DATA_ELEMENT}")?;
    data.serialize(&mut serde_json::Serializer::with_formatter(
        &mut *out, Inert,
    ))?;
    out.write_all(after.as_bytes())
}

/// JSON without `<`, in which no text can end the element or open a comment.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        for (index, part) in text.split('<').enumerate() {
            if index > 0 {
                out.write_all(br"\u003c")?;
            }
            out.write_all(part.as_bytes())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn embedded_text_has_no_markup_and_reads_back_the_same() {
        let text = "</script><!-- \\<\u{2028}\u{2029}";
        let mut page = Vec::new();
        write(&mut page, &format!("{DATA_ELEMENT}</script>"), &text).unwrap();
        let page = String::from_utf8(page).unwrap();
        let json = &page[DATA_ELEMENT.len()..page.len() - "</script>".len()];
        assert!(!json.contains('<'));
        assert_eq!(serde_json::from_str::<String>(json).unwrap(), text);
    }
}
