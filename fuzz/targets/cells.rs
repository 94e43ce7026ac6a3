//! List cells: any cell is read or refused, and JSON, Python and NumPy lists read alike.

#![no_main]

use ragtrial_fuzz::dataset::read;
use serde_json::json;

fn row(cell: &str) -> String {
    json!({"question": "Q", "contexts": cell}).to_string()
}

/// As Python prints a string.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '\\' | '\'' => format!("\\{c}"),
        _ if c.is_control() => format!("\\x{:02x}", u32::from(c)),
        _ => c.into(),
    });
    format!("'{}'", escaped.collect::<String>())
}

libfuzzer_sys::fuzz_target!(|cell: &str| {
    read("rows.jsonl", row(cell)).ok();

    let items: Vec<&str> = cell.split('\x0c').collect();
    let printed: Vec<String> = items.iter().map(|item| quoted(item)).collect();
    let expected = read("rows.jsonl", row(&json!(items).to_string())).ok();
    let (python, numpy) = (printed.join(", "), printed.join("\n "));
    for list in [
        format!("[{python}]"),
        format!("array([{numpy}], dtype=object)"),
    ] {
        assert_eq!(read("rows.jsonl", row(&list)).ok(), expected);
    }
});
