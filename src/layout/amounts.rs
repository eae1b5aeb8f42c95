//! Recognises numbers as documents print them. Nothing here changes one.

pub fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '₠'..='₿' | '＄' | '￠' | '￡' | '￥')
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐'..='―' | '−' | '－')
}

/// Whether `text` stands for no amount, as a dash does.
pub fn is_nil(text: &str) -> bool {
    let text = text.trim_matches(|c| is_currency(c) || c == '%');
    (!text.is_empty() && text.len() <= 9 && text.chars().all(is_dash))
        || matches!(text, "N/A" | "n/a" | "NA" | "n.a." | "NM" | "nm" | "†" | "‡" | "#" | ".." | "..." | "…")
}

/// An amount, or the mark that stands in for none.
pub fn is_figure(text: &str) -> bool {
    is_amount(text) || is_nil(text)
}

/// Whether `text` is a number with nothing but signs, brackets, separators and note marks around it.
pub fn is_amount(text: &str) -> bool {
    let mut has_digit = false;
    for c in text.chars() {
        match c {
            '0'..='9' => has_digit = true,
            ',' | '.' | '(' | ')' | '%' | '+' | '*' | '\'' | '/' | ':' | '<' | '>' | '[' | ']' | '~' | '-' => {}
            _ if c.is_ascii() && c != '$' => return false,
            '±' | '×' | '’' | '†' | '‡' | '％' | '（' | '）' | '≤' | '≥' | '∗' | '↑' | '↓' | '°' =>
                {}
            '¹' | '²' | '³' | '⁰'..='₉' => {}
            _ if is_currency(c) || is_dash(c) => {}
            _ => return false,
        }
    }
    has_digit
}

/// Whether `text` is a year or a span of years, which heads a column more often than it fills one.
pub fn is_year(text: &str) -> bool {
    let Some((year, rest)) = text.split_at_checked(4) else { return false };
    year.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
        && !rest.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '.' | ','))
}

/// Whether `head`, at the end of a line, and `tail`, at the start of the next, are one number that was too long
/// for its cell. Two numbers that are each whole are never one.
pub fn is_one_number(head: &str, tail: &str) -> bool {
    if is_one_date(head, tail) {
        return true;
    }
    if !tail.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '%')) {
        return false;
    }
    let whole = [head, tail].concat();
    if matches!(head, "-" | "−") {
        return is_amount(tail) && tail.starts_with(|c: char| c.is_ascii_digit()) && tail.contains([',', '.']);
    }
    let broken_date = head.ends_with(['-', '/']) && is_amount(&whole);
    // A number over three lines is not whole after two.
    let is_unfinished = || ["0", "00", "000"].iter().any(|rest| decimals(&[&whole, *rest].concat()).is_some());
    let is_broken = |part: &str| part.contains(',') && decimals(part).is_none();
    let Some(all_decimals) = decimals(&whole) else {
        return broken_date || (tail.contains(',') && (is_broken(head) || tail.starts_with(',')) && is_unfinished());
    };
    match decimals(head) {
        // "31," and "2024" make no number, so a head that ends in a separator is safe to join.
        None => head.contains([',', '.']),
        Some(1) if tail.trim_end_matches(['%', ')']).len() == 1 => all_decimals == 2 && head.contains(','),
        Some(_) => !tail.starts_with(|c: char| c.is_ascii_digit()) && head.contains([',', '.']),
    }
}

/// Whether the two are parts of a date such as "2031-03-01", broken at one of its hyphens.
fn is_one_date(head: &str, tail: &str) -> bool {
    let is_shaped = |text: &[u8], shape: &str| {
        text.len() == shape.len()
            && text
                .iter()
                .zip(shape.bytes())
                .all(|(&byte, wanted)| byte == wanted || (wanted == b'0' && byte.is_ascii_digit()))
    };
    [4, 5, 7, 8].into_iter().any(|cut| {
        let (start, end) = "0000-00-00".split_at(cut);
        is_shaped(&head.as_bytes()[head.len().saturating_sub(cut)..], start)
            && tail.as_bytes().get(..end.len()).is_some_and(|tail| is_shaped(tail, end))
    })
}

/// The same for a long row of digits, such as an account number.
pub fn is_one_code(head: &str, tail: &str) -> bool {
    head.len() >= 9
        && tail.len() < head.len()
        && [head, tail].iter().all(|part| part.bytes().all(|b| b.is_ascii_digit()))
}

/// Whether `text` is a date in figures, as "2031-03-01" and "01/03/31" are.
pub fn is_numeric_date(text: &str) -> bool {
    (8..=10).contains(&text.len())
        && text.split(['-', '/', '.']).try_fold(0, |count, part| part.parse::<u16>().ok().map(|_| count + 1)) == Some(3)
}

/// Whether `text` has cents or grouped thousands, and so is no part of a longer number, a date or a code.
pub fn is_whole_amount(text: &str) -> bool {
    decimals(text).is_some_and(|decimals| decimals == 2 || text.contains(','))
}

/// The number of decimals of a well-formed number, whose thousands may be grouped by commas.
fn decimals(text: &str) -> Option<usize> {
    let text = text.trim_start_matches(|c| is_currency(c) || is_dash(c) || c == '(').trim_end_matches([')', '%']);
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = text.split_once('.').map_or((text, None), |(whole, fraction)| (whole, Some(fraction)));
    let mut groups = whole.split(',');
    let first = groups.next()?;
    let grouped = digits(first) && groups.all(|group| first.len() <= 3 && group.len() == 3 && digits(group));
    (grouped && fraction.is_none_or(digits)).then(|| fraction.map_or(0, str::len))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts() {
        for amount in ["1,234.50", "(29,118)", "$48", "−3.3", "12%", "24.91²", "2031-03-01"] {
            assert!(is_amount(amount), "{amount}");
        }
        for other in ["", "—", "A4", "$", "5kg"] {
            assert!(!is_amount(other), "{other}");
        }
    }

    #[test]
    fn a_wrapped_number_is_told_from_two_numbers() {
        for (head, tail) in [
            ("12,486,903,2", "15.48"),
            ("1,204.", "36"),
            ("9,204.3", "6"),
            ("8,204", ",117"),
            ("-", "1,200"),
            ("12,486,", "903,21"),
            ("12,486", ",903,2"),
            ("2024-03-", "01至2025"),
            ("至2025", "-02-28"),
        ] {
            assert!(is_one_number(head, tail), "{head} {tail}");
        }
        for (head, tail) in [
            ("1,234", "5,678"),
            ("100", "200"),
            ("31,", "2031"),
            ("1,250.75", "3"),
            ("12", ".5"),
            ("-", "7"),
            ("1,", "2"),
            ("2025", "-12"),
        ] {
            assert!(!is_one_number(head, tail), "{head} {tail}");
        }
    }
}
