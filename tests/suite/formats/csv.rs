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
fn what_a_spreadsheet_would_change_stays_text() {
    let csv = |cell| written_as(Format::Csv, [table_page(0, &[&[cell]])]);
    for code in ["6222021234567890123", "123456789012", "00123", "007.50", "+4930123456", "12E3", "3-5", "1/2"] {
        assert_eq!(csv(code), format!("\u{feff}'{code}\r\n"));
    }
    for amount in ["0", "0.50", "12345678901", "123456789012.34", "2023-2024", "01.03.2024", "Fee", "1-for-2"] {
        assert_eq!(csv(amount), format!("\u{feff}{amount}\r\n"));
    }
}

#[test]
fn no_formula_begins_where_the_separator_is_the_semicolon() {
    let csv = |row| written_as(Format::Csv, [table_page(0, &[row])]).replace(['\u{feff}', '\r', '\n'], "");
    assert_eq!(csv(&["x", "a;=1+1; @b;-2+3"]), "x,a;'=1+1;' @b;'-2+3");
    assert_eq!(csv(&["x", "a;\"=1"]), "x,\"a;'\"\"=1\"");
    assert_eq!(csv(&["-1", "5+CALL(A1)"]), "'-1,5+CALL(A1)");
    assert_eq!(csv(&["-1", "rent; -5"]), "-1,rent; -5");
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
