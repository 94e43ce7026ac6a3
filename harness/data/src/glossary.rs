//! A glossary: a row for each term, with its other names.

use std::path::Path;

use ragtrial_core::text::Lexicon;
use ragtrial_core::{Error, Glossary, Result, Term, suggest};
use serde_json::Value;

use crate::cell;
use crate::knowledge::{each_row, is_among, names, take};

const TERM: &[&str] = &["term", "name", "术语", "名称", "词条"];
#[rustfmt::skip]
const ALIASES: &[&str] = &[
    "aliases", "alias", "synonyms", "synonym", "abbreviations", "abbreviation", "acronym",
    "expansion", "translation", "别名", "同义词", "缩写", "简称", "全称",
];
const HELP: &str = "write one row for each term, with `term` and `aliases`";

/// Other columns, such as a definition, are not read. Rows of one term are joined.
pub fn read_glossary(path: &Path) -> Result<Glossary> {
    let mut terms = indexmap::IndexMap::<String, Term>::new();
    let expected = |name: &str| is_among(name, TERM) || is_among(name, ALIASES);
    let others = each_row(path, "terms", &expected, |row| {
        let Term { name, aliases } = term(row)?;
        let known = terms.entry(Lexicon::key(&name)).or_insert(Term {
            name,
            aliases: Vec::new(),
        });
        for alias in aliases {
            if known.names().all(|name| name != alias) {
                known.aliases.push(alias);
            }
        }
        Ok(())
    })?;
    if let Some(key) = others.keys().next() {
        return Err(suggest::unknown("key", key, &["terms"], &[]).at(path.display()));
    }
    if terms.is_empty() {
        return Err(Error::cannot_read(path, "it has no terms").with_help(HELP));
    }
    Ok(Glossary::new(terms.into_values().collect()))
}

fn term(row: Value) -> Result<Term> {
    let (name, mut cells) = match row {
        Value::Object(mut cells) => (take(&mut cells, TERM), cells),
        Value::String(_) => (Some(row), Default::default()),
        other => return Err(cell::unexpected("a term", &other)),
    };
    let fault = |what| Error::input(format!("`term` is {what}")).with_help(HELP);
    let name = cell::name(name.ok_or_else(|| fault("missing"))?)?;
    let name = name.ok_or_else(|| fault("empty"))?.trim().to_owned();
    let mut aliases = Vec::new();
    while let Some(cell) = take(&mut cells, ALIASES) {
        aliases.extend(names(cell)?);
    }
    Ok(Term { name, aliases })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, contents: impl AsRef<[u8]>) -> Result<Glossary> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), contents).unwrap();
        read_glossary(&folder.path().join(name))
    }

    #[test]
    fn a_glossary_reads_the_same_however_it_was_saved() {
        let expected = Glossary::new(vec![Term {
            name: "带薪年假".into(),
            aliases: vec!["年假".into(), "PTO".into()],
        }]);
        let chinese = "术语,别名,缩写,说明\r\n带薪年假,年假,PTO,员工每年可以休息的天数\r\n";
        let files: [(&str, &[u8]); 4] = [
            (
                "a.csv",
                "\u{FEFF}Term,Aliases\r\n带薪年假,年假; PTO\r\n\r\n".as_bytes(),
            ),
            ("b.csv", &encoding_rs::GBK.encode(chinese).0),
            (
                "c.tsv",
                "term\talias\n带薪年假\t年假\n带薪年假\tPTO\n".as_bytes(),
            ),
            (
                "d.yaml",
                "terms:\n- {term: 带薪年假, aliases: [年假, PTO]}".as_bytes(),
            ),
        ];
        for (name, contents) in files {
            assert_eq!(read(name, contents).unwrap(), expected, "{name}");
        }
    }

    #[test]
    fn a_row_without_a_term_is_named() {
        let error = read("a.csv", "term,aliases\nleave,PTO\n,SLA\n").unwrap_err();
        let error = error.to_string();
        assert!(error.contains("a.csv") && error.contains('3'), "{error}");
        assert!(error.contains("`term` is"), "{error}");
    }
}
