//! Tables of each shape, and text that only looks like one.

use super::{grids, prose, read, typeset};
use crate::reader::extract;
use crate::support::pdf::{Pdf, pages, rule, text, text_in};

const PARAGRAPH: [&str; 5] = [
    "The supplier shall deliver the goods to the",
    "premises named in the order, and shall bear",
    "the risk of their loss until the buyer has had",
    "a reasonable time in which to inspect them",
    "and has signed the note that goes with them.",
];

#[test]
fn a_financial_statement_keeps_its_signs_and_sections() {
    let lines = [
        "*||2031||2030",
        "*Revenue",
        "Products|$|12,480|$|11,905",
        "Services||940||—",
        "*Expenses",
        "Cost of sales||(7,211)||(6,830)",
        "Net income|$|6,209|$|5,075",
    ];
    let expected = [
        "|2031|2030",
        "Revenue||",
        "Products|$12,480|$11,905",
        "Services|940|—",
        "Expenses||",
        "Cost of sales|(7,211)|(6,830)",
        "Net income|$6,209|$5,075",
    ];
    assert_eq!(grids(&read(&[typeset(600, &[72, 340, -400, 430, -490], &lines)])), [expected]);
}

#[test]
fn a_spanning_heading_is_repeated_over_its_columns() {
    let body = ["|Revenue|Cost|Revenue|Cost", "North|410|212|388|190", "South|95|61|102|77", "West|33|20|41|29"];
    let content = [
        typeset(614, &[225, 385], &["2031|2030"]),
        [(170, 300), (330, 460)].map(|(x0, x1)| rule(x0, 610, x1, 610)).concat(),
        typeset(600, &[72, -220, -295, -380, -455], &body),
        [626, 596, 552].map(|y| rule(70, y, 460, y)).concat(),
    ];
    assert_eq!(grids(&read(&[content.concat()]))[0][0], "|2031 Revenue|2031 Cost|2030 Revenue|2030 Cost");
}

#[test]
fn a_date_stays_with_the_first_transaction_of_its_day() {
    let lines = ["Date|Item|Amount", "|Brought forward|90.00", "3 Mar|Rent|12.50", "|Water|7.25"];
    assert_eq!(grids(&read(&[typeset(600, &[72, 150, -400], &lines)])), [lines]);
}

#[test]
fn a_label_that_is_centred_beside_its_group_heads_it() {
    let lines = ["Site|Line|Units", "|A|12", "Leeds|B|15", "|C|9", "|A|31", "York|B|28", "|C|30"];
    let content = typeset(600, &[72, 150, -260], &lines) + &[612, 596, 510].map(|y| rule(70, y, 262, y)).concat();
    let expected = ["Site|Line|Units", "Leeds|A|12", "|B|15", "|C|9", "York|A|31", "|B|28", "|C|30"];
    assert_eq!(grids(&read(&[content])), [expected]);
}

const LEDGER: [i32; 5] = [72, 150, -360, -440, -520];

#[test]
fn a_header_and_one_row_are_a_table() {
    let lines = ["*Date|Item|Debit|Credit|Balance", "|Fee|1.00||9.00"];
    assert_eq!(grids(&read(&[typeset(400, &LEDGER, &lines)])), [[&lines[0][1..], lines[1]]]);
}

#[test]
fn a_minus_sign_that_wraps_stays_with_its_number() {
    let lines = ["*Item|Base|Amount", "Rebate|1000.00|-", "Freight|500.00|-", "Duty|80.00|8.00"];
    let content = typeset(400, &LEDGER[1..], &lines[..2]) + &typeset(374, &LEDGER[1..], &["||100.00"]);
    let tables = grids(&read(&[content + &typeset(360, &LEDGER[1..], &lines[2..])]));
    assert_eq!(tables[0][1..3], ["Rebate|1000.00|-100.00", "Freight|500.00|-"]);
}

#[test]
fn a_running_head_is_no_part_of_the_table_below_it() {
    let lines = ["*Site|Line|Units", "Leeds|A|12.0", "York|B|28.5", "Hull|C|30.5"];
    let content = typeset(750, &[72, -260], &["Annual report|Page 4"]) + &typeset(728, &[72, 150, -260], &lines);
    assert_eq!(grids(&read(&[content]))[0][0], "Site|Line|Units");
}

#[test]
fn a_value_that_is_centred_across_two_columns_does_not_join_them() {
    let lines =
        ["*|Northern counties|Southern counties", "Mean|0.284|0.258", "Median|0.301|0.270", "Count|5,837|7,394"];
    let content = [
        typeset(400, &[72, 200, 300], &lines[..1]),
        typeset(386, &[72, 230, 330], &lines[1..]),
        typeset(344, &[72, 280], &["Difference|0.026"]),
    ];
    assert_eq!(grids(&read(&[content.concat()]))[0][1..4], lines[1..]);
}

#[test]
fn amounts_that_almost_touch_are_in_different_columns() {
    let lines =
        ["Alpha|1,204,550.10|2,118,004.75", "Beta|9,870,112.00|1,000,250.40", "Gamma|4,555,010.99|7,431,220.18"];
    assert_eq!(grids(&read(&[typeset(400, &[72, -200, -261], &lines)]))[0][1..], lines);
}

#[test]
fn unruled_tables_side_by_side_are_two() {
    let left = ["Invoice|Customer|Amount", "A-1|North|10.50", "A-2|South|47.50", "A-3|West|84.50", "A-4|East|9.00"];
    let right = ["Year|Rate", "2029|3.1%", "2030|3.4%", "2031|2.9%"];
    let content = typeset(400, &[72, 140, -260], &left) + &typeset(400, &[330, -420], &right);
    assert_eq!(grids(&read(&[content])), [&left[..], &right]);
}

const SALES: [&str; 3] = ["Products|$|12,480|$|11,905", "Services||940||815", "Total|$|13,420|$|12,720"];
const WIDE_AMOUNTS: [i32; 5] = [72, 250, -400, 410, -560];

#[test]
fn a_small_header_stays_with_its_table_across_white_space_and_a_section_label() {
    let header = [(315, "2031"), (475, "2030")].map(|(x, year)| text_in("F2", 7, x, 640, year)).concat();
    let tables = grids(&read(&[header + &text(72, 616, "Revenue:") + &typeset(602, &WIDE_AMOUNTS, &SALES)]));
    assert_eq!(tables[0][..3], ["|2031|2030", "Revenue:||", "Products|$12,480|$11,905"]);
}

#[test]
fn a_new_header_below_a_sentence_starts_a_new_table() {
    let table = |top| typeset(top, &[-400, -560], &["2031|2030"]) + &typeset(top - 22, &WIDE_AMOUNTS, &SALES);
    let content = table(700) + &text(72, 628, "Sales abroad were as follows:") + &table(606);
    assert_eq!(grids(&read(&[content])).iter().map(Vec::len).collect::<Vec<_>>(), [4, 4]);
}

#[test]
fn a_time_and_the_rest_of_an_account_number_stay_in_their_row() {
    let lines = [
        "*Date|Amount|Account",
        "2031-03-01|-128.00|6222000011112",
        "09:15:02||222333",
        "2031-03-02|8,500.00|6222000099998",
        "18:40:11||888777",
    ];
    let expected =
        ["2031-03-01 09:15:02|-128.00|6222000011112222333", "2031-03-02 18:40:11|8,500.00|6222000099998888777"];
    assert_eq!(grids(&read(&[typeset(400, &[72, -240, 280], &lines)]))[0][1..], expected);
}

#[test]
fn the_items_inside_an_invoices_frame_are_a_table_of_their_own() {
    let items = ["Item|Unit|Count|Price|Amount", "Paper|box|10|88.50|885.00", "Pens|pack|5|12.00|60.00"];
    let content = [
        [500, 480, 420, 400].map(|y| rule(60, y, 540, y)).concat(),
        [(60, 500, 400), (540, 500, 400), (300, 500, 480), (200, 420, 400)]
            .map(|(x, y0, y1)| rule(x, y0, x, y1))
            .concat(),
        typeset(486, &[72, 310], &["Buyer: Northwind|Seller: Southgate"]),
        typeset(466, &[72, 160, -330, -420, -530], &items),
        typeset(406, &[72, 210], &["In words|Nine hundred and forty-five"]),
    ];
    assert_eq!(grids(&read(&[content.concat()])), [items]);
}

#[test]
fn a_statement_that_is_typed_in_a_monospaced_font_is_a_table() {
    let lines = [
        "DATE     DETAILS                   DEBIT    CREDIT   BALANCE",
        "-------- -------------------- ---------- --------- ---------",
        "02/03/31 CARD HARBOUR GROCERS      45.20            1,159.30",
        "         LEEDS REF A8821",
        "05/03/31 SALARY                           2,400.00  3,559.30",
        "06/03/31 NORTHERN WATER         3,088.00              471.30",
    ];
    let mut pdf = Pdf::new();
    pdf.font("F1", "/Subtype /Type1 /BaseFont /Courier").page(prose(72, 600, &lines));
    let expected = [
        "DATE|DETAILS|DEBIT|CREDIT|BALANCE",
        "02/03/31|CARD HARBOUR GROCERS LEEDS REF A8821|45.20||1,159.30",
        "05/03/31|SALARY||2,400.00|3,559.30",
        "06/03/31|NORTHERN WATER|3,088.00||471.30",
    ];
    assert_eq!(grids(&extract(&pdf.bytes()).unwrap()), [expected]);
}

#[test]
fn a_spreadsheet_keeps_text_apart_from_the_number_before_it_and_its_title_out() {
    let lines = ["Customer|Tax|Paid", "North End|27.7|yes", "South End|5|no", "West End|64.47|yes", "East End|112|no"];
    let content = text(190, 740, "Sheet1") + &typeset(720, &[72, -200, 202], &lines);
    assert_eq!(grids(&read(&[content])), [lines]);
}

#[test]
fn a_line_of_units_under_the_years_is_part_of_the_header() {
    let lines = ["|2031|2030", "|£'000|£'000", "Plant|4,120|3,980", "Goodwill|900|900", "Tax|-|45"];
    assert_eq!(grids(&read(&[typeset(400, &[72, -300, -380], &lines)]))[0][0], "|2031 £'000|2030 £'000");
}

#[test]
fn a_title_and_a_unit_line_are_the_caption() {
    let rows = typeset(600, &[72, -300, -380], &["*Site|2031|2030", "Leeds|12|15", "York|31|28"]);
    let result = read(&[text(72, 640, "Table 4: Output") + &text(72, 622, "(in thousands)") + &rows]);
    assert_eq!(result.tables[0].caption.as_deref(), Some("Table 4: Output (in thousands)"));
}

#[test]
fn text_that_merely_lines_up_is_no_table() {
    let boxed = prose(80, 600, &PARAGRAPH) + "72 540 220 75 re S";
    let columns = prose(72, 600, &PARAGRAPH) + &prose(320, 600, &PARAGRAPH);
    let list =
        typeset(600, &[72, 100], &["(a)|the price;", "(b)|the date of delivery; and", "(c)|the place.", "(d)|none"]);
    let contents = typeset(600, &[72, -500], &["Scope|1", "Terms|4", "Payment|9", "Notices|12", "Law|15"]);
    let signatures = typeset(
        600,
        &[72, 110, 320, 360],
        &["By:|A. Buyer|By:|A. Seller", "Title:|Director|Title:|Owner", "Date:|1 May|Date:|2 May"],
    );
    let stretched = [
        "*Action 14.1:|timely and accurate information|about",
        "*the course of the disease and|the services|which are",
        "*available is given to each|patient, in|writing.",
    ];
    let justified = typeset(600, &[72, 205, -330], &stretched[1..]) + &typeset(614, &[72, 143, -330], &stretched[..1]);
    for content in [boxed, columns, list, contents, signatures, justified] {
        assert_eq!(grids(&read(std::slice::from_ref(&content))), [[""; 0]; 0], "{content}");
    }
}

#[test]
fn columns_that_are_painted_row_by_row_are_read_one_after_the_other() {
    let lines = PARAGRAPH.iter().zip(0..).map(|(line, index)| {
        text(72, 600 - 12 * index, line) + &text(320, 600 - 12 * index, &line.replace("the", "its"))
    });
    let left = PARAGRAPH.join("\n");
    assert_eq!(read(&[lines.collect()]).text_content, format!("{left}\n{}\n", left.replace("the", "its")));
}

#[test]
fn an_item_keeps_its_details_and_the_totals_stay_apart() {
    let items = [
        "*Pos|Description|Qty|Price|Amount",
        "1|Divider sheets|20|9,90|198,00",
        "|List price: 11,00",
        "2|Yoghurt|50|5,50|275,00",
        "|Banana",
    ];
    let totals = ["Net|473,00", "Charges|0,00", "Total|473,00"];
    let content = typeset(600, &[72, 110, -330, -420, -520], &items) + &typeset(512, &[350, -520], &totals);
    let expected =
        [&items[0][1..], "1|Divider sheets List price: 11,00|20|9,90|198,00", "2|Yoghurt Banana|50|5,50|275,00"];
    assert_eq!(grids(&read(&[content])), [&expected[..], &["", totals[0], totals[1], totals[2]]]);
}

#[test]
fn headings_that_are_only_a_space_apart_each_have_their_column() {
    let rows = ["Adapter|1|21%|14,99", "Console|2|21%|189,00", "Cover|1|21%|69,99"];
    let header = typeset(614, &[72, -300, -440], &["Article|Qty|VAT Price with VAT"]);
    let tables = grids(&read(&[header + &typeset(600, &[72, -300, -370, -440], &rows)]));
    assert_eq!(tables[0][0], "Article|Qty|VAT|Price with VAT");
}

#[test]
fn a_statement_has_its_title_and_unit_though_other_lines_stand_between() {
    let title = text_in("F2", 11, 72, 690, "Consolidated Statement of Income");
    let lines = prose(72, 676, &["Northwind plc and subsidiaries", "Years ended 31 December", "(in millions)"]);
    let rows = typeset(620, &[72, -300, -380], &["*|2031|2030", "Sales|12|15", "Costs|31|28"]);
    let caption = read(&[title + &lines + &rows]).tables.remove(0).caption.unwrap();
    assert!(caption.starts_with("Consolidated Statement of Income") && caption.ends_with("(in millions)"), "{caption}");
}

#[test]
fn a_form_that_is_still_blank_is_a_table() {
    let lines = ["*Sample|Reading", "Sand", "Clay", "Loam"];
    let content = typeset(600, &[72, 200], &lines) + &[612, 596, 552].map(|y| rule(68, y, 300, y)).concat();
    assert_eq!(grids(&read(&[content])), [["Sample|Reading", "Sand|", "Clay|", "Loam|"]]);
}

#[test]
fn a_title_inside_the_rules_is_the_caption_and_no_heading() {
    let lines = [
        "*Code|Name|Seats|Doors|Description",
        "A1|Coupe|2|2|A small car for the town,",
        "||||with room for one case.",
        "B2|Saloon|5|4|A family car for long journeys,",
        "||||with room for three cases.",
        "C3|Van|3|5|A vehicle for the trades,",
        "||||with room for two pallets.",
        "D4|Bus|9|3|A vehicle for clubs and schools,",
        "||||with room for nine bags.",
    ];
    let rules = [725, 666, 638, 610, 582].map(|y| rule(60, y, 460, y)).concat();
    let title = text_in("F2", 10, 220.5, 713, "Vehicles for hire");
    let result = read(&[title + &typeset(698, &[64, 110, -200, -250, 270], &lines) + &rules]);
    assert_eq!(result.tables[0].caption.as_deref(), Some("Vehicles for hire"));
    assert_eq!(
        grids(&result)[0][..2],
        ["Code|Name|Seats|Doors|Description", "A1|Coupe|2|2|A small car for the town, with room for one case."]
    );
}

#[test]
fn the_references_of_an_invoice_take_no_headings_from_its_items() {
    let references = ["*Date|Number|Customer|Agreement|Tax number", "16 May 2031|98231|10699|78|BE 0202 239"];
    let items = [
        "|||Duration or",
        "|Period|Quantity|unit price|Total",
        "Service|or date|or volume|before tax|before tax",
        "Internet|May 2031|1|38,18|38,18",
        "Telephone|May 2031|2|5,60|11,20",
        "Television|May 2031|1|12,00|12,00",
    ];
    let content =
        typeset(740, &[40, 120, 190, 260, 420], &references) + &typeset(696, &[40, -290, -380, -490, -600], &items);
    let grids = grids(&read(&[content]));
    assert_eq!(grids[0][1], "16 May 2031|98231|10699|78|BE 0202 239");
    assert_eq!(
        grids[1][0],
        "Service|Period or date|Quantity or volume|Duration or unit price before tax|Total before tax"
    );
}

#[test]
fn a_line_of_stretched_spaces_stays_in_its_paragraph() {
    let stretched = |y: i32, line: &str| format!("q 5.2 Tw {}Q\n", text_in("F2", 10, 72, y, line));
    let plain = |y: i32, line: &str| text_in("F2", 10, 72, y, line);
    let content = stretched(740, "Step 1: The supplier shall deliver the goods to")
        + &plain(728, "the premises that are named in the order, and shall bear")
        + &plain(716, "the risk of their loss until the buyer has signed for them.");
    let markdown = crate::structure::markdown(&pages([content]));
    assert!(markdown.contains("the goods to the premises"), "{markdown}");
}

#[test]
fn a_labelled_value_is_no_heading_over_the_figures_below_it() {
    let form = ["Company:|Acme", "Net:|120.00", "Tax:|24.00", "Freight:|6.50", "Amount:|150.50"];
    assert_eq!(grids(&read(&[typeset(700, &[72, -300], &form)])), [[&[""][..], &form].concat()]);
}

#[test]
fn references_that_stand_side_by_side_keep_a_letterhead_out_of_the_caption() {
    let items = ["*Item|Quantity|Amount", "Bolts|12|30.00", "Nuts|24|12.50", "Washers|48|9.60"];
    let letterhead = text_in("F2", 12, 72, 700, "Hardware Wholesale Company");
    let caption = |references: String| {
        let result = read(&[letterhead.clone() + &references + &typeset(650, &[72, -300, -420], &items)]);
        result.tables[0].caption.clone()
    };
    let (left, right) = (prose(72, 684, &["customer 77", "order 1042"]), prose(470, 684, &["copy 2", "desk 14"]));
    assert!(caption(left.clone()).is_some_and(|caption| caption.starts_with("Hardware")));
    assert_eq!(caption(left + &right), None);
}

#[test]
fn a_subtotal_with_no_label_is_not_that_of_the_next_section() {
    let lines = ["*Assets|2031|2030", "Land|229.15|812.00", "Plant|11.84|77.00", "|240.99|889.00", "*Current assets"];
    let rest = ["Receivables|88.21|91.00", "Cash|12.00|14.00"];
    let content = typeset(700, &[72, -300, -400], &[&lines[..], &rest].concat());
    assert_eq!(grids(&read(&[content]))[0][3..5], ["|240.99|889.00", "Current assets||"]);
}

#[test]
fn a_statement_is_a_table_though_its_details_are_indented() {
    let mut content = typeset(720, &[50, 110, -500], &["Date|Details|Amount"]);
    for day in 1..10 {
        let top = 740 - 44 * day;
        content += &typeset(top, &[50, 110, -500], &[&format!("0{day}.03.|Direct debit|{day}35,78")]);
        content += &prose(116, top - 12, &["Municipal water works", "Customer 5000 for March"]);
    }
    let grids = grids(&read(&[content]));
    assert_eq!((grids.len(), grids[0].len()), (1, 10));
    assert_eq!(grids[0][9], "09.03.|Direct debit Municipal water works Customer 5000 for March|935,78");
}

#[test]
fn a_header_is_found_above_cells_that_begin_higher_than_their_amounts() {
    let mut content = typeset(720, &[50, -200, -290, 300], &["*Time|Amount|Balance|Party"]) + &rule(50, 714, 480, 714);
    for day in 1..6 {
        let top = 730 - 28 * day;
        content += &prose(50, top, &[&format!("2031-03-0{day}"), "10:22:05"]);
        content += &typeset(top - 6, &[-200, -290], &[&format!("-{day}67.06|97{day}.56")]);
        content += &prose(300, top, &["Northern Payment Networks", "client account"]);
    }
    let grid = &grids(&read(&[content]))[0];
    assert_eq!(grid[0], "Time|Amount|Balance|Party");
    assert_eq!(grid[5], "2031-03-05 10:22:05|-567.06|975.56|Northern Payment Networks client account");
}

#[test]
fn a_subtotal_does_not_take_the_wrapped_label_below_it() {
    let lines =
        ["*Result|2031|2030", "Sales|128.41|119.02", "Purchases|-61.20|-58.31", "|67.21|60.71", "Write-downs and"];
    let rest = ["provisions for risks|-4.12|-0.98", "Net result|63.09|59.73"];
    let line = |(line, row): (&&str, i32)| typeset(700 - 12 * row, &[72, -300, -400], &[line]);
    let content = lines.iter().chain(&rest).zip(0..).map(line).collect();
    assert_eq!(grids(&read(&[content]))[0][3..5], ["|67.21|60.71", "Write-downs and provisions for risks|-4.12|-0.98"]);
}

#[test]
fn the_first_fields_of_a_box_are_no_header() {
    let fields =
        ["Invoice no.|2031-0418", "Date|14.03.2031", "Customer no.|55012", "Order|4500123987", "Due|13.04.2031"];
    assert_eq!(grids(&read(&[typeset(700, &[72, 180], &fields)])), [[&[""][..], &fields].concat()]);
}
