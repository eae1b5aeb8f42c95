use super::*;

#[test]
fn tables_follow_a_byte_order_mark_with_an_empty_line_between_them() {
    let first = table_page(1, &[&["日期", "金额"], &["a \"b\"", "1,000"]]);
    let rest = continued(table_page(1, &[&["日期", "金额"], &["c", ""]]));
    let csv = written_as(Format::Csv, [first, rest, table_page(0, &[&["x"]])]);
    assert_eq!(csv, "\u{feff}日期,金额\r\n\"a \"\"b\"\"\",\"1,000\"\r\nc,\r\n\r\nx\r\n");
    assert_eq!(written_as(Format::Csv, [Page::default()]), "");
}

#[test]
fn formulas_stay_text_and_numbers_stay_numbers() {
    let csv = |cell| written_as(Format::Csv, [table_page(1, &[&[cell], &[cell]])]);
    for number in ["-125.50", "+3.2%", "-$12.00", "(45)", "-", "--", "−7", "2024-03-01", "a=b"] {
        assert_eq!(csv(number), format!("\u{feff}{number}\r\n{number}\r\n"));
    }
    for formula in ["=1+1", "=5", "+A1", "-2+3", "-1-1", "@SUM(A1)", "-SUM(1)", " =1", "＝1", "- see note"] {
        assert_eq!(csv(formula), format!("\u{feff}'{formula}\r\n'{formula}\r\n"));
    }
}
