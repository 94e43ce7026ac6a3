//! Adds to a query the other names of its glossary terms.

use ragtrial_core::Glossary;
use ragtrial_core::text::Lexicon;

/// `None` when there is nothing to add.
pub fn expand(query: &str, glossary: &Glossary) -> Option<String> {
    let terms = glossary.mentioned(query);
    let names: Vec<&str> = terms.iter().flat_map(|term| term.names()).collect();
    let mut said = format!(" {} ", Lexicon::key(query));
    let mut added = Vec::new();
    for name in names {
        let key = format!(" {} ", Lexicon::key(name));
        if !said.contains(&key) {
            said += &format!(";{key}");
            added.push(name);
        }
    }
    (!added.is_empty()).then(|| format!("{query} ({})", added.join("; ")))
}

#[cfg(test)]
mod tests {
    use ragtrial_core::Term;

    use super::*;

    #[test]
    fn only_the_names_that_the_query_lacks_are_added() {
        let glossary = Glossary::new(vec![Term {
            name: "paid leave".into(),
            aliases: vec!["PTO".into(), "年假".into()],
        }]);
        let expanded = |query| expand(query, &glossary);
        assert_eq!(expanded("My PTO?").unwrap(), "My PTO? (paid leave; 年假)");
        assert_eq!(expanded("年假几天").unwrap(), "年假几天 (paid leave; PTO)");
        assert_eq!(expanded("Is PTO paid leave, or 年假?"), None);
        assert_eq!(expanded("A laptop"), None);
    }
}
