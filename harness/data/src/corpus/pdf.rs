//! The text of a PDF file, page by page.

use std::path::Path;

use pdf_extract::content::Content;
use pdf_extract::{Dictionary, Document, Object, PlainTextOutput, output_doc_page};
use ragtrial_core::{Error, Result};
use unicode_normalization::char::decompose_compatible;

use super::files::Parsed;
use crate::container::guarded;

/// Of pages in their tree, and of drawings in drawings. Any deeper is a loop.
const DEEPEST: usize = 32;

/// The radicals that Unicode's compatibility forms leave alone, and the characters they stand for.
const RADICALS: &str = "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻬⻮⻰⻱";
const CHARACTERS: &str = "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾齐齿龙龜";

pub(super) fn read(path: &Path) -> Result<Parsed> {
    let bytes = std::fs::read(path).map_err(|cause| Error::cannot_read(path, cause))?;
    let loaded = guarded(path, || {
        Document::load_mem(&bytes)
            .map_err(|cause| Error::input(format!("it is damaged, or no PDF ({cause})")))
    });
    let mut pdf = loaded?;
    if pdf.is_encrypted() && guarded(path, || Ok(pdf.decrypt("").is_err()))? {
        return Err(Error::input("it has a password"));
    }
    // The extractor would take a picture's bytes for instructions.
    for object in pdf.objects.values_mut() {
        if let Object::Stream(stream) = object
            && (stream.dict.get(b"Subtype").and_then(Object::as_name)).is_ok_and(|s| s == b"Image")
        {
            stream.set_plain_content(Vec::new());
        }
    }
    let (mut pages, mut blank_pages) = (Vec::new(), Vec::new());
    for number in guarded(path, || Ok(pdf.get_pages()))?.into_keys() {
        let text = guarded(path, || Ok(page(&pdf, number))).ok().flatten();
        let text = text.ok_or_else(|| {
            Error::input(format!(
                "page {number} is damaged, or has a font that cannot be read"
            ))
        })?;
        match text.contains(char::is_alphanumeric) {
            true => pages.push(tidy(&text)),
            false => blank_pages.push(number),
        }
    }
    match (pages.len(), blank_pages.len()) {
        (0, 0) => Err(Error::input("it is damaged (no page was found)")),
        (0, _) => Err(Error::input("it has no text, so it may be a scan")),
        _ => Ok(Parsed {
            blank_pages,
            ..Parsed::plain(pages.join("\n\n"))
        }),
    }
}

fn page(pdf: &Document, number: u32) -> Option<String> {
    // The extractor follows loops until the stack overflows, which cannot be caught.
    let id = *pdf.get_pages().get(&number)?;
    let tree = std::iter::successors(pdf.get_dictionary(id).ok(), |node| {
        dictionary(pdf, node, b"Parent")
    });
    let tree: Vec<_> = tree.take(DEEPEST).collect();
    let resources = (tree.iter()).find_map(|node| dictionary(pdf, node, b"Resources"));
    let content = pdf.get_page_content(id).ok()?;
    if tree.len() == DEEPEST || resources.is_some_and(|r| draws_itself(pdf, &content, r, 0)) {
        return None;
    }
    let mut text = String::new();
    output_doc_page(pdf, &mut PlainTextOutput::new(&mut text), number).ok()?;
    Some(text)
}

fn draws_itself(pdf: &Document, content: &[u8], resources: &Dictionary, depth: usize) -> bool {
    let Some(drawings) = dictionary(pdf, resources, b"XObject") else {
        return false;
    };
    let operations = Content::decode(content).map_or(Vec::new(), |content| content.operations);
    let mut drawn = operations.iter().filter_map(|operation| {
        let name = (operation.operands.first()).filter(|_| operation.operator == "Do")?;
        let drawing = drawings.get_deref(name.as_name().ok()?, pdf).ok()?;
        drawing.as_stream().ok()
    });
    drawn.any(|drawing| {
        let resources = dictionary(pdf, &drawing.dict, b"Resources").unwrap_or(resources);
        let content = drawing.decompressed_content();
        let content = content.unwrap_or_else(|_| drawing.content.clone());
        depth == DEEPEST || draws_itself(pdf, &content, resources, depth + 1)
    })
}

fn dictionary<'a>(pdf: &'a Document, of: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    of.get_deref(key, pdf).and_then(Object::as_dict).ok()
}

/// Fonts map "fi" to one character, and some Chinese characters to the radicals that look alike.
fn tidy(page: &str) -> String {
    let mut text = String::with_capacity(page.len());
    for c in page.trim().chars() {
        match c {
            '\u{fb00}'..='\u{fb06}' | '\u{2e80}'..='\u{2fdf}' => {
                let mut pairs = RADICALS.chars().zip(CHARACTERS.chars());
                let c = pairs.find(|pair| pair.0 == c).map_or(c, |pair| pair.1);
                decompose_compatible(c, |part| text.push(part));
            }
            _ if c.is_control() && !c.is_whitespace() => {}
            _ => text.push(c),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn ligatures_and_radicals_become_the_letters_that_people_search_for() {
        assert_eq!(
            super::tidy("\u{fb01}t \u{2f24}\u{2edb}\u{2ecb}"),
            "fit 大风车"
        );
    }
}
