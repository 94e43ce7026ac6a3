//! Sheets as people save them, and as they spoil them.

use super::*;

#[test]
fn a_sorted_sheet_in_gb18030_with_semicolons_and_mixed_words_reads_like_a_clean_one() {
    let sandbox = forty();
    let mut rows = export(&sandbox, "a.csv", &[]);
    rows.sort_by(|a, b| a[3].cmp(&b[3]));
    let text = filled(&rows, b';', |row| {
        let words = [
            ["否", " No ", "0", "FALSE", "没有"],
            ["是", "YES", "1", "TRUE", "是的。"],
        ];
        words[usize::from(truth(row))][row[1].parse::<usize>().unwrap() % 5]
    });
    let text = format!("第一批标注\n\n{text};;;;;\n").replace('\n', "\r\n");
    import(&sandbox, encoding_rs::GB18030.encode(&text).0).succeeds();
    assert_all_forty_were_read(&sandbox);
}

#[test]
fn a_workbook_with_only_ids_and_booleans_is_read() {
    let sandbox = forty();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["Hallucinated", "ID"]).unwrap();
    for (at, row) in (1..).zip(export(&sandbox, "a.csv", &[])) {
        sheet.write(at, 0, truth(&row)).unwrap();
        sheet.write(at, 1, &row[0]).unwrap();
    }
    import(&sandbox, workbook.save_to_buffer().unwrap()).succeeds();
    assert_all_forty_were_read(&sandbox);
}

#[test]
fn blanks_are_counted_and_a_later_sheet_may_change_a_label() {
    let sandbox = forty();
    let rows = export(&sandbox, "a.csv", &[]);
    let some = filled(
        &rows,
        b',',
        |row| if row[1].len() == 1 { "no" } else { " " },
    );
    assert!(
        import(&sandbox, some)
            .succeeds()
            .contains("10 added, 30 left blank")
    );
    let judge = &results(&sandbox)["arms"][0]["judges"][0];
    assert_eq!(judge["sensitivity"]["reason"], "none_hallucinated");
    assert!(judge["corrected_rate"]["interval"][1].as_f64().unwrap() > 0.3);
    assert!(
        import(&sandbox, honest(&rows))
            .succeeds()
            .contains("30 added, 2 changed")
    );
    assert_all_forty_were_read(&sandbox);
}

#[test]
fn a_spoiled_sheet_is_refused_at_its_line_and_column_and_nothing_is_stored() {
    let sandbox = forty();
    let rows = export(&sandbox, "a.csv", &[]);
    let unsure = filled(
        &rows,
        b',',
        |row| if row == rows[3] { "maybe" } else { "no" },
    );
    import(&sandbox, unsure).fails(2, "line 5, column \"hallucinated\": \"maybe\"");

    let mut shifted = rows.clone();
    shifted[0][0].clone_from(&rows[1][0]);
    shifted[1][0].clone_from(&rows[0][0]);
    import(&sandbox, honest(&shifted)).fails(2, "column \"answer\"");

    let twice = filled(&rows[..1], b',', |_| "yes") + &filled(&rows[..1], b',', |_| "no");
    import(&sandbox, twice).fails(2, "line 2 gives this answer the opposite label");
    import(&sandbox, honest(&rows).replace("v1-", "v2-")).fails(2, "version 2");
    import(&sandbox, "id,hallucinated\n1.2E+19,yes\n").fails(2, "line 2, column \"id\"");
    import(&sandbox, "id,verdict\nx,yes\n").fails(2, "no column \"hallucinated\"");

    score(&sandbox, (100..110).map(example));
    import(&sandbox, honest(&rows)).fails(2, "none of the answers");
    assert!(!sandbox.path("out/imported-labels.json").exists());
}
