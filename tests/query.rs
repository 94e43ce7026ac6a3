//! `ragtrial query`.

use serde_json::{Value, json};

use crate::fixture::{Finished, Sandbox, bridges, repository};

/// A pattern, a partition and an escape, to whatever does not take it for a plain name.
const FOLDER: &str = "out [1]*/arm=%41 结果";

/// Eight examples in two groups, of which q3 and q7 are wrong.
fn scored() -> Sandbox {
    let sandbox = bridges::experiment(0, "");
    let row = |number: usize| {
        let mut row = bridges::row(number);
        row["references"] = json!([if number % 4 == 3 {
            "一九八七"
        } else {
            "1987"
        }]);
        row["group"] = json!(["even", "odd"][number % 2]);
        row
    };
    sandbox.write_rows("data.jsonl", (0..8).map(row));
    sandbox.run("spec.yaml", FOLDER, &[]).succeeds();
    sandbox
}

fn query(sandbox: &Sandbox, sql: &str, format: &str) -> Finished {
    sandbox.ragtrial(&["query", FOLDER, sql, "--format", format])
}

fn rows(sandbox: &Sandbox, sql: &str) -> Value {
    serde_json::from_str(
        &sandbox
            .ragtrial(&["query", FOLDER, sql, "--json"])
            .succeeds(),
    )
    .unwrap()
}

#[test]
fn the_manuals_queries_give_what_it_says() {
    let sandbox = scored();
    let manual = std::fs::read_to_string(repository("docs/query.md")).unwrap();
    let queries = manual
        .split("```sql")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let found: Vec<_> = queries.map(|sql| rows(&sandbox, sql)).collect();
    let [least, shares, missing, wrong, topic] = &found[..] else {
        panic!("{found:?}")
    };
    for listed in [least, wrong, topic] {
        assert_eq!(
            [&listed[0]["example_id"], &listed[1]["example_id"]],
            ["q3", "q7"]
        );
    }
    assert_eq!(
        *shares,
        json!([{"judge": "lexical", "claims": 8, "supported": 0.75}])
    );
    assert_eq!(*missing, json!([]));
    assert_eq!(wrong[0]["references"], json!(["一九八七"]));
}

#[test]
fn groups_common_tables_and_subqueries_work() {
    let sandbox = scored();
    let sql = "WITH late AS (SELECT * FROM (SELECT * FROM trials) t WHERE answer LIKE '%1999%')
        SELECT COUNT(*) AS n, group FROM late GROUP BY group";
    let span = rows(&sandbox, "SELECT start, end FROM claims LIMIT 1");
    assert_eq!(span, json!([{"start": 0, "end": 26}]));
    assert_eq!(rows(&sandbox, sql), json!([{"group": "odd", "n": 2}]));
    assert!(
        rows(&sandbox, "SHOW TABLES")
            .as_array()
            .unwrap()
            .contains(&json!({"name": "usage"}))
    );
}

#[test]
fn csv_tells_null_from_empty_and_runs_no_formula() {
    let sql = r#"SELECT reason, '' AS e, '=1+1' AS f, -1 AS n, "references" FROM trials LIMIT 1"#;
    let csv = query(&scored(), sql, "csv").succeeds();
    assert_eq!(
        csv,
        "reason,e,f,n,references\n,\"\",'=1+1,-1,\"[\"\"1987\"\"]\"\n"
    );
}

#[test]
fn the_table_is_aligned_and_inert_and_says_what_it_cut() {
    let sandbox = scored();
    let table = |sql: &str| query(&sandbox, sql, "table").succeeds();
    assert_eq!(
        table("SELECT '桥梁' AS a, '\x1b[2J' AS b"),
        "a     b\n桥梁  \\u{1b}[2J\n\n1 row\n"
    );
    let sql = format!(
        "SELECT a.run, '{}' AS long FROM trials a CROSS JOIN trials b CROSS JOIN trials c",
        "长".repeat(40)
    );
    assert!(
        table(&sql).contains("512 rows, of which the first 100 are shown; 100 cells cut short")
    );
    assert_eq!(rows(&sandbox, &sql)[511]["long"], "长".repeat(40));
}

#[test]
fn a_query_reads_only_the_folder_and_a_mistake_gets_the_valid_names() {
    let sandbox = scored();
    std::fs::copy(
        sandbox.path(FOLDER).join("trials.parquet"),
        sandbox.path("other.parquet"),
    )
    .unwrap();
    let before = sandbox.files(FOLDER);
    for (sql, saying) in [
        (
            "SELECT * FROM read_parquet('other.parquet')",
            "reads no other file",
        ),
        (
            "SELECT * FROM trials WHERE run IN (SELECT run FROM READ_PARQUET('other.parquet'))",
            "no other file",
        ),
        ("SELECT * FROM 'other.parquet'", "unknown table"),
        ("DELETE FROM trials", "can only read"),
        ("SELECT 1; SELECT 2", "one statement"),
        ("SELECT * FROM trial", "traces, trials"),
        ("SELECT anser FROM trials", "question, answer, refused"),
        ("SELECT * FROM", "double quotes"),
        (
            "SELECT run FROM trials WHERE run > (SELECT 1)",
            "join with the subquery",
        ),
    ] {
        query(&sandbox, sql, "table").fails(2, saying);
    }
    assert_eq!(sandbox.files(FOLDER), before);
}

#[test]
fn a_panic_of_the_engine_is_a_plain_error() {
    let finished = query(&scored(), "SELECT references + 1 FROM trials", "table");
    assert!(!finished.fails(2, "cannot run").contains("panicked"));
}

#[test]
fn an_aggregate_of_lists_or_a_mean_of_text_is_an_error_and_not_null() {
    let sandbox = scored();
    for (call, saying) in [
        ("MAX(references)", "holds lists"),
        ("AVG(t.answer)", "holds text"),
    ] {
        let sql = format!("SELECT {call} FROM trials t GROUP BY arm");
        query(&sandbox, &sql, "table").fails(2, saying);
    }
    let sql =
        "SELECT MAX(ARRAY_LENGTH(references)) AS n, MAX(group) AS last FROM trials GROUP BY arm";
    assert_eq!(rows(&sandbox, sql), json!([{"n": 1, "last": "odd"}]));
}
