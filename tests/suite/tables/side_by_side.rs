//! Blocks and tables that stand beside each other, and must not be read across.

use super::{grids, prose, read, typeset};
use crate::support::pdf::text;

fn lines(content: String) -> Vec<String> {
    read(&[content]).text_content.lines().map(String::from).collect()
}

#[test]
fn each_party_keeps_its_own_numbers() {
    let seller = ["From:", "Mill Lane Bakery", "Station Road", "10115 Berlin", "Germany", "Tax number:", "352342333"];
    let buyer = ["To:", "Harbour Foods", "69006 Lyon", "+33245345435", "Dock Road", "France"];
    assert_eq!(lines(prose(72, 700, &seller) + &prose(340, 700, &buyer)), [&seller[..], &buyer].concat());
}

#[test]
fn values_that_are_painted_after_all_their_labels_are_read_beside_them() {
    let form = prose(72, 700, &["Invoice:", "Buyer:", "Terms:"]) + &prose(200, 700, &["1042", "Harbour Foods", "Net"]);
    assert_eq!(lines(form), ["Invoice: 1042", "Buyer: Harbour Foods", "Terms: Net"]);
}

#[test]
fn a_colon_that_is_set_apart_stays_with_its_label() {
    let form =
        prose(72, 700, &["The seller is known to us as", "Number            : 549910", "Head office of the firm"]);
    assert_eq!(lines(form)[1], "Number : 549910");
}

#[test]
fn each_signature_follows_its_party() {
    let block = |x, party, name| text(x, 400, party) + &prose(x, 360, &[name, "Director"]);
    let read = lines(block(72, "For Alpha GmbH", "A. Weber") + &block(340, "For Beta Ltd", "B. Clark"));
    assert_eq!(read, ["For Alpha GmbH", "A. Weber", "Director", "For Beta Ltd", "B. Clark", "Director"]);
}

#[test]
fn a_sidebar_is_no_column_of_the_table_beside_it() {
    let summary =
        ["Old balance|1,204.11", "Payments|-1,204.11", "Purchases|2,310.52", "Fees|0.00", "New balance|2,310.52"];
    let warning = [
        "If we do not receive your payment by the",
        "date that is listed above, you may have to",
        "pay a late fee, and the rate of interest on",
        "your account may rise to the highest that",
        "your agreement with us allows for it.",
    ];
    let below = ["*Date|Description|Amount", "01/01|Books|379.73", "01/02|Lunch|35.11", "01/03|Fuel|54.86"];
    let content =
        typeset(700, &[72, -280], &summary) + &prose(320, 697, &warning) + &typeset(590, &[72, 140, -520], &below);
    let read = read(&[content]);
    assert_eq!(grids(&read)[0][1..], summary);
    assert!(read.text_content.contains(&warning.join("\n")), "{}", read.text_content);
}

#[test]
fn an_address_is_no_column_of_the_references_beside_it() {
    let address = ["Meier Bau AG", "Frau Eva Lang", "Ringweg 108", "80331 Dachau"];
    let fields = ["Ihr Zeichen:|EL-22", "Telefon:|0711 555 120", "Kunde:|55012", "Datum:|14.03.2031"];
    let read = lines(typeset(700, &[72], &address) + &typeset(700, &[350, 445], &fields));
    assert_eq!(read, [&address.map(String::from)[..], &fields.map(|field| field.replace('|', " "))].concat());
}

#[test]
fn values_a_little_above_their_labels_fill_in_the_form() {
    let stack = |x, top, texts: &[&str]| -> String {
        texts
            .iter()
            .zip(0..)
            .filter(|(words, _)| !words.is_empty())
            .map(|(words, row)| text(x, top - 20 * row, words))
            .collect()
    };
    let labels = ["Name", "Street", "Phone", "Tax number", "Account"];
    let borrower = stack(72, 700, &labels) + &stack(150, 702, &["Anna Berg", "Oak Road", "", "4471220", "20441876"]);
    let guarantor = stack(330, 700, &labels) + &stack(410, 702, &["Tom Reed", "Mill Lane", "555812", "", "77310254"]);
    let read = read(&[borrower + &guarantor]).text_content;
    for field in ["Name Tom Reed", "Phone 555812", "Tax number 4471220", "Account 20441876", "Account 77310254"] {
        assert!(read.contains(field), "{read}");
    }
}

#[test]
fn two_rows_of_fields_that_are_painted_column_by_column_stay_two() {
    let fields = [(72, ["Loan amount", "Rate"]), (220, ["Term", "Fee"]), (390, ["Start", "Instalment"])];
    let values = [(150, ["25,000.00", "6.9%"]), (265, ["48", "250.00"]), (460, ["01/04/2031", "597.50"])];
    let column = |&(x, [upper, lower]): &(i32, [&str; 2])| text(x, 700, upper) + &text(x, 680, lower);
    let read = lines(fields.iter().chain(&values).map(column).collect());
    assert_eq!(read, ["Loan amount 25,000.00 Term 48 Start 01/04/2031", "Rate 6.9% Fee 250.00 Instalment 597.50"]);
}
