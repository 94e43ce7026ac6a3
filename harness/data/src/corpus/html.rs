//! A web page as Markdown, which keeps the headings, tables and code that chunkers go by.

use html2text::{Element, Handle};
use ragtrial_core::{Error, Result};
use serde_json::Map;

use super::files::Parsed;

/// Browsers nest no deeper.
const DEEPEST: usize = 512;
#[rustfmt::skip]
const UNSEEN: [&str; 8] = [
    "script", "style", "template", "noscript", "svg", "iframe", "nav", "select",
];
#[rustfmt::skip]
const BLOCKS: [&str; 21] = [
    "p", "div", "section", "article", "aside", "header", "footer", "main", "blockquote", "figure",
    "figcaption", "details", "summary", "address", "form", "center", "hr", "dl", "caption", "td",
    "th",
];

pub(super) fn parse(html: &str) -> Result<Parsed> {
    let dom = html2text::config::plain().parse_html(html.as_bytes());
    let dom = dom.map_err(|cause| Error::input(cause.to_string()))?;
    let mut level = vec![dom.document.clone()];
    for _ in 0..DEEPEST {
        level = level.iter().flat_map(children).collect();
    }
    if !level.is_empty() {
        return Err(Error::input(format!(
            "its tags are nested over {DEEPEST} deep"
        )));
    }
    let mut page = Page::default();
    page.write(&dom.document);
    Ok(Parsed {
        fields: page.fields,
        ..Parsed::plain(page.text.trim().to_owned())
    })
}

#[derive(Default)]
struct Page {
    text: String,
    fields: Map<String, serde_json::Value>,
    /// The line holds only a list item's mark so far.
    awaits_item: bool,
}

impl Page {
    fn write(&mut self, node: &Handle) {
        let name = node.element_name().unwrap_or_default();
        let is_hidden = attribute(node, "hidden").is_some_and(|how| how != "until-found");
        match name.as_str() {
            "" if node.children.borrow().is_empty() => self.words(&own_text(node)),
            name if UNSEEN.contains(&name) || is_hidden => {}
            "title" => drop(self.fields.insert(name.clone(), line(node).into())),
            "meta" => {
                let mut keys = ["name", "property", "http-equiv"].into_iter();
                if let Some(key) = keys.find_map(|key| attribute(node, key)) {
                    let content = attribute(node, "content");
                    self.fields.entry(key).or_insert(content.into());
                }
            }
            "br" if self.text.ends_with('\n') => self.end_lines(2),
            "br" => self.end_lines(1),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let marks = "#".repeat(name[1..].parse().unwrap_or(1));
                self.block(&format!("{marks} {}", line(node)));
            }
            "pre" => {
                let code = verbatim(node);
                let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(3.max(longest + 1));
                self.block(&format!("{fence}\n{}\n{fence}", code.trim_end()));
            }
            "ul" | "ol" => self.list(node, name == "ol"),
            "dt" | "dd" | "li" => self.apart(node, 1),
            "table" if !is_layout(node) => self.table(node),
            name if BLOCKS.contains(&name) => self.apart(node, 2),
            _ => self.inside(node),
        }
    }

    fn inside(&mut self, node: &Handle) {
        children(node).iter().for_each(|child| self.write(child));
    }

    fn apart(&mut self, node: &Handle, line_ends: usize) {
        self.end_lines(line_ends);
        self.inside(node);
        self.end_lines(line_ends);
    }

    fn words(&mut self, words: &str) {
        for c in words.chars() {
            if !c.is_ascii_whitespace() && c != '\u{a0}' {
                self.text.push(c);
                self.awaits_item = false;
            } else if !self.text.ends_with([' ', '\n']) {
                self.text.push(' ');
            }
        }
    }

    fn end_lines(&mut self, count: usize) {
        if !self.awaits_item {
            self.text.truncate(self.text.trim_end_matches(' ').len());
            let present = self.text.len() - self.text.trim_end_matches('\n').len();
            self.text += &"\n".repeat(count.saturating_sub(present));
        }
    }

    fn block(&mut self, block: &str) {
        self.awaits_item = false;
        self.end_lines(2);
        self.text += block;
        self.end_lines(2);
    }

    fn list(&mut self, node: &Handle, is_numbered: bool) {
        let first = attribute(node, "start").and_then(|start| start.parse().ok());
        let mut number: u32 = first.unwrap_or(1);
        self.end_lines(1);
        for child in children(node) {
            if !is(&child, &["li"]) {
                self.write(&child);
                continue;
            }
            self.end_lines(1);
            match is_numbered {
                true => self.text += &format!("{number}. "),
                false => self.text += "- ",
            }
            (number, self.awaits_item) = (number.saturating_add(1), true);
            self.inside(&child);
            self.awaits_item = false;
        }
        self.end_lines(2);
    }

    /// A cell that spans rows is repeated in each, so that every row can be read alone.
    fn table(&mut self, node: &Handle) {
        let (mut rows, mut above) = (Vec::new(), Vec::<(String, usize)>::new());
        for part in children(node) {
            if is(&part, &["caption"]) {
                self.write(&part);
            }
            for row in children(&part).iter().filter(|row| is(row, &["tr"])) {
                let cells = children(row).into_iter().filter(|c| is(c, &["td", "th"]));
                let mut cells = cells.flat_map(|cell| {
                    let words = line(&cell).replace('|', "\\|");
                    std::iter::repeat_n((words, span(&cell, "rowspan")), span(&cell, "colspan"))
                });
                for column in above.iter_mut().filter(|column| column.1 == 0) {
                    *column = cells.next().unwrap_or((String::new(), 1));
                }
                above.extend(cells);
                let words: Vec<&str> = above.iter().map(|column| column.0.as_str()).collect();
                rows.push(format!("| {} |", words.join(" | ")));
                if rows.len() == 1 {
                    rows.push(format!("|{}", " --- |".repeat(words.len())));
                }
                above.iter_mut().for_each(|column| column.1 -= 1);
            }
        }
        self.block(&rows.join("\n"));
    }
}

/// Old pages put all of their text in a table.
fn is_layout(table: &Handle) -> bool {
    let (mut waiting, mut cells) = (children(table), 0);
    while let Some(node) = waiting.pop() {
        if is(&node, &["table", "h1", "h2", "h3", "pre"]) {
            return true;
        }
        cells += usize::from(is(&node, &["td", "th"]));
        waiting.extend(children(&node));
    }
    cells < 2
}

fn span(cell: &Handle, name: &str) -> usize {
    let span = attribute(cell, name).and_then(|span| span.trim().parse::<usize>().ok());
    span.unwrap_or(1).clamp(1, 1000)
}

/// An element's words on one line.
fn line(node: &Handle) -> String {
    let mut page = Page::default();
    page.inside(node);
    Vec::from_iter(page.text.split_ascii_whitespace()).join(" ")
}

fn verbatim(node: &Handle) -> String {
    match node.element_name().as_deref() {
        None => own_text(node),
        Some("br") => "\n".to_owned(),
        Some(_) => children(node).iter().map(verbatim).collect(),
    }
}

/// The parser gives a text node's words only as HTML, in which these four are escaped.
fn own_text(node: &Handle) -> String {
    let mut html = Vec::new();
    if node.serialize(&mut html).is_err() || html.starts_with(b"<") {
        return String::new();
    }
    let escapes = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&nbsp;", " "),
        ("&amp;", "&"),
    ];
    let html = String::from_utf8_lossy(&html).into_owned();
    let unescape = |html: String, (escape, plain): (&str, &str)| html.replace(escape, plain);
    escapes.into_iter().fold(html, unescape)
}

fn children(node: &Handle) -> Vec<Handle> {
    node.children.borrow().clone()
}

fn is(node: &Handle, names: &[&str]) -> bool {
    (node.element_name()).is_some_and(|name| names.contains(&name.as_str()))
}

fn attribute(node: &Handle, name: &str) -> Option<String> {
    let Element { attrs, .. } = &node.data else {
        return None;
    };
    let attributes = attrs.borrow();
    let found = attributes.iter().find(|found| &*found.name.local == name);
    found.map(|found| found.value.to_string())
}
