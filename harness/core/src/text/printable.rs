//! Users' text, made safe to show.

/// Whether a terminal would obey it, by moving the cursor or reordering text.
pub fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// With a space for each character that [`steers`].
pub fn inert_line(text: &str) -> String {
    text.replace(steers, " ")
}

/// Spells out what could move a cursor, reorder the text around it or break an XML file.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        let hidden =
            matches!(c, '\u{fffe}' | '\u{ffff}') || (steers(c) && !matches!(c, '\n' | '\t'));
        match hidden {
            true => shown.extend(c.escape_default()),
            false => shown.push(c),
        }
    }
    shown
}
