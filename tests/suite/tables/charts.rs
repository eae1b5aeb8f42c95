//! The text of charts, which stands in rows and columns too.

use super::{grids, read, typeset};

#[test]
fn the_ticks_of_two_axes_are_no_table() {
    let page = |last| read(&[typeset(700, &[-100, -300], &["18.0|2,000", "13.5|1,500", "9.0|1,000", "4.5|500", last])]);
    assert_eq!(grids(&page("0.0|0")), Vec::<Vec<String>>::new());
    assert!(page("0.0|0").text_content.contains("13.5"));
    assert_eq!(page("0.0|120").tables[0].rows.len(), 5);
}

#[test]
fn the_titles_of_a_chart_and_its_panels_are_no_table() {
    let rules = "50 712 m 560 712 l 50 696 m 560 696 l 50 666 m 560 666 l S\n";
    let page = |number: &str| {
        let lines = [
            &format!("*Fees and delays|Europe|{number}"),
            "As fees rise|waiting grows|and trade falls",
            "USD|Hours|Deals",
        ];
        read(&[typeset(700, &[54, 230, 420], &lines) + rules])
    };
    assert_eq!(page("Graph 8").tables.len(), 0);
    assert_eq!(page("Asia").tables.len(), 1);
}
