//! Where a document's headings, tables and code blocks are, in bytes.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{clauses, lines};

pub(super) struct Heading {
    pub span: Range<usize>,
    level: usize,
    words: String,
}

#[derive(Default)]
pub(super) struct Blocks {
    /// In order.
    pub headings: Vec<Heading>,
    /// They may overlap.
    pub tables: Vec<Range<usize>>,
    /// Fenced blocks only: in plain text an indent is no sign of code.
    pub code: Vec<Range<usize>>,
}

impl Blocks {
    pub fn of(text: &str) -> Self {
        let (mut blocks, mut open) = (Self::default(), None);
        for (event, span) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    let (level, words) = (level as usize, String::new());
                    open = Some(Heading { span, level, words });
                }
                Event::Text(words) | Event::Code(words) => {
                    if let Some(heading) = &mut open {
                        heading.words += &*words;
                    }
                }
                // A whole paragraph above a rule of dashes is a heading only to Markdown.
                Event::End(TagEnd::Heading(_)) => blocks.headings.extend(
                    open.take()
                        .filter(|heading| text[heading.span.clone()].lines().count() <= 2),
                ),
                Event::Start(Tag::Table(_)) => blocks.tables.push(span),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => blocks.code.push(span),
                _ => {}
            }
        }
        blocks.add_chapters(text);
        blocks.tables.extend(drawn_tables(text));
        let in_code = |at: usize| blocks.code.iter().any(|block| block.contains(&at));
        let tagged = tagged_tables(text).into_iter();
        blocks.tables.extend(tagged.filter(|t| !in_code(t.start)));
        blocks
    }

    /// Plain text and PDF have no marks for headings, but their chapters are numbered.
    fn add_chapters(&mut self, text: &str) {
        for (start, line) in lines(text) {
            let span = start..start + line.len();
            let overlaps = |other: &Range<usize>| other.start < span.end && start < other.end;
            if let Some(level) = clauses::chapter_level(line.trim())
                && !self.code.iter().any(overlaps)
                && !self.headings.iter().any(|heading| overlaps(&heading.span))
            {
                let words = line.trim().to_owned();
                self.headings.push(Heading { span, level, words });
            }
        }
        self.headings.sort_by_key(|heading| heading.span.start);
    }

    /// The document's title and the headings above a place: `Guide > Returns > Gifts`.
    pub fn path_to(&self, at: usize, title: Option<&str>) -> Option<String> {
        let before = self.headings.partition_point(|h| h.span.start <= at);
        let (mut path, mut level) = (Vec::new(), usize::MAX);
        for heading in self.headings[..before].iter().rev() {
            if heading.level < level {
                level = heading.level;
                path.push(heading.words.as_str());
            }
        }
        path.extend(title);
        path.retain(|words| !words.is_empty());
        path.dedup();
        path.reverse();
        (!path.is_empty()).then(|| path.join(" > "))
    }
}

/// Two or more lines in a row that are drawn with bars, or have three or more cells between tabs.
fn drawn_tables(text: &str) -> Vec<Range<usize>> {
    let shape = |line: &str| {
        let is_drawn = line.starts_with(['|', '│', '┌', '├', '└'])
            || line.starts_with("+-")
            || line.starts_with("+=");
        is_drawn || line.matches('\t').count() >= 2
    };
    let rows: Vec<_> = lines(text)
        .map(|(start, line)| (start..start + line.len(), shape(line.trim())))
        .collect();
    let runs = rows.chunk_by(|a, b| a.1 && b.1);
    runs.filter(|run| run.len() >= 2)
        .map(|run| run[0].0.start..run[run.len() - 1].0.end)
        .collect()
}

/// `<table>` in Markdown, as converters write what bars cannot draw.
fn tagged_tables(text: &str) -> Vec<Range<usize>> {
    let (mut tables, mut open) = (Vec::new(), Vec::new());
    for (at, _) in text.match_indices('<') {
        let starts = |tag: &str| {
            let start = text.get(at..at + tag.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(tag))
        };
        if starts("<table>") || starts("<table ") {
            open.push(at);
        } else if starts("</table>") {
            tables.extend(open.pop().map(|start| start..at + "</table>".len()));
        }
    }
    tables
}
