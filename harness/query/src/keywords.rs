//! Lets the columns `group`, `end` and `references` be written without quotes.
//!
//! The parser would otherwise end the statement at `SELECT start, end`, and ignore its `FROM`.

use sqlparser::dialect::GenericDialect;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, Tokenizer};

/// What cannot be split into tokens is left for the parser to report.
pub fn quoted(sql: &str) -> String {
    let Ok(mut tokens) = Tokenizer::new(&GenericDialect, sql)
        .with_unescape(false)
        .tokenize()
    else {
        return sql.to_owned();
    };
    let is_space = |at: &usize| matches!(tokens[*at], Token::Whitespace(_));
    let places: Vec<_> = (0..tokens.len()).filter(|at| !is_space(at)).collect();
    let keyword = |nth: usize| match places.get(nth).map(|&at| &tokens[at]) {
        Some(Token::Word(word)) if word.quote_style.is_none() => word.keyword,
        _ => Keyword::NoKeyword,
    };
    let (mut open_cases, mut columns) = (0, Vec::new());
    for (nth, &at) in places.iter().enumerate().skip(1) {
        let ends_value = match &tokens[places[nth - 1]] {
            Token::Word(_) => !matches!(
                keyword(nth - 1),
                Keyword::CASE
                    | Keyword::WHEN
                    | Keyword::THEN
                    | Keyword::ELSE
                    | Keyword::AND
                    | Keyword::OR
            ),
            before => matches!(
                before,
                Token::Number(..) | Token::SingleQuotedString(_) | Token::RParen | Token::RBracket
            ),
        };
        match keyword(nth) {
            Keyword::CASE => open_cases += 1,
            Keyword::END if open_cases > 0 && ends_value => open_cases -= 1,
            Keyword::GROUP
                if keyword(nth + 1) == Keyword::BY || keyword(nth - 1) == Keyword::WITHIN => {}
            Keyword::END | Keyword::GROUP | Keyword::REFERENCES => columns.push(at),
            _ => {}
        }
    }
    if columns.is_empty() {
        return sql.to_owned();
    }
    for at in columns {
        tokens[at] = Token::make_word(&tokens[at].to_string(), Some('"'));
    }
    tokens.iter().map(Token::to_string).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_keyword_that_names_a_column_is_quoted() {
        let sql = "SELECT t.group, CASE WHEN end > 1 THEN end END, 'it''s the end' GROUP BY group";
        assert_eq!(
            super::quoted(sql),
            r#"SELECT t."group", CASE WHEN "end" > 1 THEN "end" END, 'it''s the end' GROUP BY "group""#
        );
    }
}
