//! Makes users' text safe to show, and lays it out in columns. A Chinese character takes two.

pub use ragtrial_core::text::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub fn one_line(text: &str) -> String {
    let text = printable(text);
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first line of a failure's cause, and any others, such as a traceback.
pub fn headed(text: &str) -> (&str, Option<&str>) {
    match text.trim().split_once('\n') {
        Some((first, rest)) => (first, Some(rest)),
        None => (text, None),
    }
}

pub fn pad(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(text.width()))
}

/// The pieces that a line may end after: words, and Chinese characters with their punctuation.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_wide = |c: char| c.width() == Some(2);
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let breaks = pairs.filter(move |&(before, (_, after))| {
        let joined = "（“".contains(before) || " ，。、：；？！）”".contains(after);
        matches!(before, ' ' | ',') && after != ' '
            || !joined && (is_wide(before) || is_wide(after))
    });
    let ends = breaks.map(|(_, (at, _))| at).chain([text.len()]);
    ends.scan(0, |start, end| {
        Some(&text[std::mem::replace(start, end)..end])
    })
}

/// Breaks text into lines between words, or anywhere when a word fills a line.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let mut end = |line: &mut String| lines.push(std::mem::take(line).trim_end().to_owned());
    for word in words(&one_line(text)) {
        let width = word.trim_end().width();
        if line.width() + width > columns && width <= columns {
            end(&mut line);
        }
        for c in word.chars() {
            if c != ' ' && line.width() + c.width().unwrap_or(0) > columns {
                end(&mut line);
            }
            line.push(c);
        }
    }
    end(&mut line);
    lines
}

/// One line of Markdown that shows exactly `text`, in a paragraph, a list or a table cell.
pub fn markdown(text: &str) -> String {
    let text = one_line(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let ends_word = after.is_empty() || after.starts_with(' ');
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '|' | '#' | '~' | '$' | '&' | '>' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            // These would start a list or a rule.
            '-' | '+' | '=' => at == 0 && !after.starts_with(|c: char| c.is_ascii_digit()),
            '.' | ')' if ends_word => at > 0 && before.bytes().all(|b| b.is_ascii_digit()),
            // These would make a bare address a link.
            '.' => before.ends_with("www"),
            ':' => after.starts_with("//"),
            _ => false,
        };
        match c {
            '<' => escaped += "&lt;",
            _ if is_markup => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// An indented Markdown code block whose fence nothing in `text` can close.
pub fn fenced(text: &str, indent: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let block = format!("{fence}text\n{}\n{fence}", printable(text).trim_end());
    indent.to_owned() + &block.replace('\n', &format!("\n{indent}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(one_line("a\x1b[2J\r\nb\u{202e}"), r"a\u{1b}[2J b\u{202e}");
    }

    #[test]
    fn wrapping_counts_a_chinese_character_twice_and_drops_nothing() {
        assert_eq!(wrap("检索增强生成", 5), ["检索", "增强", "生成"]);
        assert_eq!(wrap("k=2,model=a b", 8), ["k=2,", "model=a", "b"]);
    }

    #[test]
    fn chinese_fills_its_lines_and_starts_none_with_a_full_stop() {
        assert_eq!(wrap("a 检索生成。评审", 9), ["a 检索生", "成。评审"]);
        assert_eq!(wrap("检索生成。", 8), ["检索生", "成。"]);
    }

    #[test]
    fn markdown_syntax_is_escaped_and_plain_names_are_not() {
        assert_eq!(markdown("top_k=5, -0.25"), "top_k=5, -0.25");
        assert_eq!(markdown("1. _a_|<b>\n# c"), r"1\. \_a\_\|&lt;b\> \# c");
        assert_eq!(markdown("![x](ftp://y)"), r"!\[x\](ftp\://y)");
    }

    #[test]
    fn a_fence_is_longer_than_any_inside_it() {
        assert_eq!(fenced("```\nx", " "), " ````text\n ```\n x\n ````");
    }
}
