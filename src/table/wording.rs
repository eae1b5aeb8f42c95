//! What the words in and around a table give away.

use crate::layout::{Sheet, Word, is_amount, is_currency, is_nil, is_year};

/// What the text of a cell looks like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Amount,
    Year,
    Nil,
}

impl Kind {
    pub fn of(sheet: &Sheet, words: &[Word]) -> Self {
        let texts = || words.iter().map(|word| sheet.text_of(word));
        let is_sign = |text: &str| text.chars().all(|c| is_currency(c) || "()%±×/*+~<>≤≥".contains(c));
        let (mut amounts, mut years, mut nils) = (0, 0, 0);
        for text in texts() {
            if is_scale(text) && words.len() <= 2 && amounts == 0 {
                return Self::Text;
            }
            let number = text.trim_end_matches(char::is_alphabetic);
            if is_amount(number) && (number.len() == text.len() || is_unit(&text[number.len()..])) {
                amounts += 1;
                years += usize::from(is_year(text));
            } else if is_nil(text) {
                nils += 1;
            } else if !(is_sign(text) || (amounts > 0 && words.len() <= 2 && is_unit(text))) {
                return Self::Text;
            }
        }
        match (amounts, nils) {
            (0, 0) => Self::Text,
            (0, _) => Self::Nil,
            _ if years > 0 && is_year(sheet.text_of(&words[0])) => Self::Year,
            _ => Self::Amount,
        }
    }

    pub fn is_figure(self) -> bool {
        self != Self::Text
    }
}

/// Whether `word` says that a column is in thousands, as "£'000" and "($000)" do.
fn is_scale(word: &str) -> bool {
    word.trim_end_matches([')', 's']).strip_suffix("000").is_some_and(|start| {
        !start.is_empty() && start.chars().all(|c| is_currency(c) || matches!(c, '(' | '\'' | '’'))
    })
}

/// Whether `word`, after a number, leaves it an amount.
pub fn is_unit(word: &str) -> bool {
    let is_symbol = (1..=3).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_symbol && !is_unfinished(word) && !matches!(word, "st" | "nd" | "rd" | "th"))
        || matches!(word, "元" | "万元" | "亿元" | "万" | "亿")
}

/// Whether `line` begins as a numbered title does: "Table 3", "Exhibit A-1", "表 2".
pub fn is_table_title(line: &str) -> bool {
    after_title_label(line).is_some_and(|rest| {
        let number = rest.trim_start().split([' ', ':', '：']).next().unwrap_or("");
        let is_roman = !number.is_empty() && number.chars().all(|c| "IVX.一二三四五六七八九十".contains(c));
        is_roman || number.chars().take(5).any(|c| c.is_ascii_digit())
    })
}

/// The rest of `line`, if it begins with the label of a title.
pub fn after_title_label(line: &str) -> Option<&str> {
    let labels: &[&str] = match line.as_bytes().first()?.to_ascii_lowercase() {
        b't' => &["tableau", "table", "tab.", "tabelle"],
        b'e' | b'f' | b's' => &["exhibit", "figure", "schedule"],
        0x80.. => &["表", "图表", "附表"],
        _ => return None,
    };
    labels.iter().find_map(|label| {
        line.split_at_checked(label.len()).filter(|(start, _)| start.eq_ignore_ascii_case(label)).map(|(_, rest)| rest)
    })
}

/// Whether `line` says what a table's amounts are in.
pub fn is_unit_line(line: &str) -> bool {
    const SIGNS: [&str; 10] = [
        "in million",
        "in thousand",
        "in billion",
        "amounts in",
        "figures in",
        "in percent",
        "单位：",
        "单位:",
        "單位：",
        "币种",
    ];
    line.len() < 120 && {
        let line = line.to_lowercase();
        SIGNS.iter().any(|sign| line.find(sign).is_some_and(|offset| offset < 40))
    }
}

/// Whether `line` begins a note under a table.
pub fn is_note(line: &str) -> bool {
    let line = line.trim_start_matches(['(', '（']);
    ["Source", "SOURCE", "Note", "NOTE", "*", "注", "资料来源", "数据来源"].iter().any(|start| line.starts_with(start))
}

/// Whether a line that ends in `word` has to go on.
pub fn is_unfinished(word: &str) -> bool {
    const CONNECTORS: [&str; 19] = [
        "a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "per", "the", "to", "under", "with",
        "&", "before",
    ];
    (word.len() > 1 && word.ends_with([',', '-', '/', '，', '、'])) || CONNECTORS.contains(&word)
}

/// Whether `words` name a day: "2031-03-01", "03/01", "1 Mar", "March 1, 2031" or "3月1日".
pub fn is_date(sheet: &Sheet, words: &[Word]) -> bool {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let parts = || words.iter().flat_map(|word| sheet.text_of(word).split(['-', '/', '.', ',', '年', '月', '日']));
    let is_number = |part: &str| matches!(part.len(), 1 | 2 | 4 | 8) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |part: &str| {
        part.len() <= 9
            && part.get(..3).is_some_and(|start| MONTHS.iter().any(|month| start.eq_ignore_ascii_case(month)))
    };
    let count = parts().filter(|part| !part.is_empty()).count();
    let is_decimal = count == 2 && words.len() == 1 && sheet.text_of(&words[0]).contains(['.', ',']);
    (2..=3).contains(&count)
        && !is_decimal
        && parts().any(is_number)
        && parts().all(|part| part.is_empty() || is_number(part) || is_month(part))
}

/// Whether `word` is like "09:15" or "18:40:11".
pub fn is_time(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_have_a_label_and_a_number() {
        for title in ["Table 3: Output", "TABLE IV", "Exhibit A-1. Fees", "表2 资产"] {
            assert!(is_table_title(title), "{title}");
        }
        for other in ["Table of contents", "Tables", "表决结果", "Table"] {
            assert!(!is_table_title(other), "{other}");
        }
    }
}
