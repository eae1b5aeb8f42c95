//! What holds for any contract, wherever its pages happen to break.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::reader::extract_range;

const WORDS: [&str; 12] =
    ["the", "Buyer", "shall", "pay", "within", "30", "days", "of", "any", "written", "Notice", "and"];
const HEADER: &str = "Confidential draft";

#[derive(Debug, Clone)]
struct Contract {
    /// The number of each clause, if it has one, and its words.
    clauses: Vec<(&'static str, Vec<&'static str>)>,
    leading: i32,
    /// The distance from the edges of the page to its first line and its last.
    margin: i32,
    has_header: bool,
    has_page_numbers: bool,
}

fn contracts() -> impl Strategy<Value = Contract> {
    let clause = (select(&["", "", "(a)", "7.", "2.1"][..]), prop::collection::vec(select(&WORDS[..]), 1..70));
    (prop::collection::vec(clause, 1..60), select(&[12, 14, 24][..]), 20..90_i32, any::<[bool; 2]>()).prop_map(
        |(clauses, leading, margin, [has_header, has_page_numbers])| Contract {
            clauses,
            leading,
            margin: if has_header || has_page_numbers { margin.max(60) } else { margin },
            has_header,
            has_page_numbers,
        },
    )
}

impl Contract {
    /// The lines of each clause. Each ends in a word of its own, so that no two are alike.
    fn lines(&self) -> Vec<Vec<String>> {
        let mut serials =
            (0..).map(|n: u32| format!("{n}").bytes().map(|digit| char::from(digit + 49)).collect::<String>());
        let clause = |(number, words): &(&str, Vec<&str>)| {
            let mut lines: Vec<String> =
                words.chunks(14).map(|line| format!("{} x{}", line.join(" "), serials.next().unwrap())).collect();
            lines[0] = format!("{number} It {}", lines[0]).trim_start().into();
            lines.last_mut().unwrap().push('.');
            lines
        };
        self.clauses.iter().map(clause).collect()
    }

    fn pdf(&self) -> Vec<u8> {
        let (mut contents, mut y) = (Vec::<String>::new(), 0);
        for clause in self.lines() {
            for line in clause {
                if y < self.margin {
                    let (number, header) = (text(300, 30, &(contents.len() + 1).to_string()), text(72, 765, HEADER));
                    contents.push(header.repeat(self.has_header.into()) + &number.repeat(self.has_page_numbers.into()));
                    y = 792 - self.margin;
                }
                *contents.last_mut().unwrap() += &text(72, y, &line);
                y -= self.leading;
            }
            y -= self.leading;
        }
        pages(contents)
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_body_text_is_moved_or_dropped_and_no_running_text_is_left(contract in contracts()) {
        let lines = lines(&contract.pdf());
        let has_one_page = !lines.iter().any(|line| line == "<!-- page 2 -->");
        let is_text = |line: &&String| !(line.starts_with("<!--") || has_one_page && line.ends_with(HEADER));
        let found = lines.iter().filter(is_text).cloned().collect::<Vec<_>>().join(" ");
        let written = contract.lines().concat().join(" ");
        prop_assert_eq!(words(&found), words(&written));
    }

    #[test]
    fn the_last_page_alone_has_the_text_that_it_has_in_the_whole(contract in contracts()) {
        let file = contract.pdf();
        let whole = extract_as(&file, Options::default().with_detail(true));
        let count = whole.metadata.page_count;
        let last = extract_range(&file, count - 1..count).unwrap().text_content;
        prop_assert_eq!(whole.text_content.rsplit('\x0c').next().unwrap(), last);
    }
}
