//! The bullets and numbers with which items, clauses, headings and captions begin.

use super::marker::is_list_marker;
use super::script::is_cjk;

/// The bullet or number at the start of a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Numbering {
    pub series: Series,
    /// Its place in the series, from 1: that of its last part. A bullet has 0.
    pub ordinal: u32,
    /// Its length in bytes.
    pub length: usize,
}

/// What the members of one list or one level of headings have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Series {
    Bullet(char),
    /// `3.`, `(b)`, `IV.` or `一、`.
    Counter(Numerals, Punctuation),
    /// `2.1` or `A.3.1`, with its number of parts.
    Decimal(u8),
    /// `Item 7`, `Section 2.1` or `第三章`, with the number of parts of its number.
    Named(Division, u8),
}

/// The signs with which a series counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Numerals {
    Arabic,
    Letters { capital: bool },
    Roman { capital: bool },
    Chinese,
    Circled,
}

/// What stands around a counter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Punctuation {
    None,
    Stop,
    Closing,
    Round,
    Square,
}

/// What the word before a number calls its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Division {
    Part,
    Annex,
    Chapter,
    Item,
    Section,
    Article,
    Note,
    Figure,
    Table,
}

const DIVISIONS: [(Division, &[&str]); 9] = [
    (Division::Part, &["part", "title", "book", "teil", "partie", "titre", "parte", "título", "titolo", "deel"]),
    (
        Division::Annex,
        &["annex", "appendix", "exhibit", "schedule", "attachment", "anhang", "anlage", "annexe", "anexo", "allegato"],
    ),
    (Division::Chapter, &["chapter", "kapitel", "chapitre", "capítulo", "capitolo", "hoofdstuk"]),
    (Division::Item, &["item"]),
    (Division::Section, &["section", "sec.", "§", "abschnitt", "sección", "sezione"]),
    (Division::Article, &["article", "art.", "clause", "artikel", "artículo", "articolo", "artigo", "cláusula"]),
    (Division::Note, &["note"]),
    (
        Division::Figure,
        &["figure", "fig.", "fig", "chart", "graph", "diagram", "abbildung", "abb.", "figura", "figuur", "graphique"],
    ),
    (Division::Table, &["table", "tab.", "listing", "tabelle", "tableau", "tabla", "tabella", "tabel", "cuadro"]),
];

/// The words that follow `第三`.
const AFTER_CHINESE_ORDINAL: [(Division, &[&str]); 4] = [
    (Division::Part, &["部分", "编", "編", "篇"]),
    (Division::Chapter, &["章"]),
    (Division::Section, &["节", "節"]),
    (Division::Article, &["条", "條"]),
];

const BEFORE_CHINESE_NUMBER: [(Division, &[&str]); 3] = [
    (Division::Annex, &["附件", "附录", "附錄"]),
    (Division::Figure, &["图表", "图", "圖"]),
    (Division::Table, &["附表", "表"]),
];

impl Numbering {
    /// The bullet or number with which `text` begins.
    pub fn of(text: &str) -> Option<Self> {
        let numbering = Self::counter(text).or_else(|| Self::named(text)).or_else(|| Self::sign(text))?;
        numbering.before(text[numbering.length..].trim_start())
    }

    /// The same for a line of which only the `first` word and the `second` are known. A word that names a number is
    /// not enough here: references to sections begin lines by chance.
    pub fn of_word(first: &str, second: Option<&str>) -> Option<Self> {
        // This is asked of every line, and nearly all begin with a plain word.
        let is_plain = match first.chars().next()? {
            'a'..='z' | 'A'..='Z' => first.len() > 1 && first.ends_with(|c: char| c.is_ascii_alphabetic() || c == ','),
            c => is_cjk(c) && !matches!(c, '第' | '（' | '十') && chinese_digit(c).is_none(),
        };
        if is_plain {
            return None;
        }
        let is_chinese = first.starts_with('第');
        let numbering =
            Self::counter(first).or_else(|| Self::named(first).filter(|_| is_chinese)).or_else(|| Self::sign(first))?;
        numbering.before(Some(&first[numbering.length..]).filter(|rest| !rest.is_empty()).or(second)?)
    }

    /// This, unless the `rest` of its text shows it to be a number like any other.
    fn before(self, rest: &str) -> Option<Self> {
        // "Section 5 of the Act" and "1.5 million" begin sentences.
        let needs_title = matches!(
            self.series,
            Series::Named(..) | Series::Decimal(_) | Series::Counter(Numerals::Arabic, Punctuation::None)
        );
        let goes_on = rest.starts_with(|c: char| c.is_lowercase() || matches!(c, ',' | '%' | '，' | '的'));
        (!(needs_title && goes_on)).then_some(self)
    }

    /// This as a letter, if it is an `i`, `v` or `x` that comes right after the letter `previous`.
    pub fn after(self, previous: Self) -> Self {
        let Series::Counter(Numerals::Roman { capital }, punctuation) = self.series else { return self };
        let series = Series::Counter(Numerals::Letters { capital }, punctuation);
        let is_next = matches!((previous.ordinal, self.ordinal), (8, 1) | (21, 5) | (23, 10));
        if previous.series == series && is_next { Self { series, ordinal: previous.ordinal + 1, ..self } } else { self }
    }

    /// Whether this is the next number after `previous`, or the first of the next clause after `2.9`.
    pub fn follows(self, previous: Self) -> bool {
        let own = self.after(previous);
        let is_decimal = |numbering: Self| matches!(numbering.series, Series::Decimal(_));
        own.series == previous.series && own.ordinal == previous.ordinal + 1
            || is_decimal(own) && is_decimal(previous) && own.ordinal == 1
    }

    fn sign(text: &str) -> Option<Self> {
        let first = text.chars().next()?;
        let (sign, rest) = text.split_at(first.len_utf8());
        if let '①'..='⑳' = first {
            let series = Series::Counter(Numerals::Circled, Punctuation::None);
            return Some(Self { series, ordinal: first as u32 - '①' as u32 + 1, length: sign.len() });
        }
        // A dash or star that touches its text may be a sign or a footnote mark.
        let stands_apart =
            rest.is_empty() || rest.starts_with(' ') || !matches!(first, '\0'..='§' | '–' | '—' | '\u{fffd}');
        (stands_apart && is_list_marker(sign)).then_some(Self {
            series: Series::Bullet(first),
            ordinal: 0,
            length: sign.len(),
        })
    }

    fn counter(text: &str) -> Option<Self> {
        let inside = text.strip_prefix(['(', '（', '[']).unwrap_or(text);
        let (numerals, parts, ordinal, rest) = number(inside)?;
        let punctuation = match (inside.len() < text.len(), rest.chars().next()) {
            (true, Some(']')) => Punctuation::Square,
            (true, Some(')' | '）')) => Punctuation::Round,
            (true, _) => return None,
            (false, Some(')' | '）')) => Punctuation::Closing,
            (false, Some('.' | '、' | '．')) => Punctuation::Stop,
            (false, _) => Punctuation::None,
        };
        let mut after = rest.chars();
        let is_bare = punctuation == Punctuation::None;
        let mark = if is_bare { None } else { after.next() };
        let rest = after.as_str();
        let may_touch =
            mark.is_some_and(|mark| !mark.is_ascii()) || (!is_bare || parts > 1) && rest.starts_with(is_cjk);
        let is_parted = may_touch || rest.starts_with([' ', '\n']) || rest.is_empty() && (!is_bare || parts > 1);
        let is_plausible = !is_bare || parts > 1 || numerals == Numerals::Arabic && ordinal < 100;
        let series = if parts > 1 { Series::Decimal(parts) } else { Series::Counter(numerals, punctuation) };
        (is_parted && is_plausible).then_some(Self { series, ordinal, length: text.len() - rest.len() })
    }

    fn named(text: &str) -> Option<Self> {
        let (division, parts, ordinal, rest) = if let Some(rest) = text.strip_prefix('第') {
            let (_, parts, ordinal, rest) = number(rest.trim_start())?;
            let (division, rest) = strip_division(&AFTER_CHINESE_ORDINAL, rest.trim_start())?;
            (division, parts, ordinal, rest)
        } else {
            let (division, rest) = match text.starts_with(is_cjk) {
                true => strip_division(&BEFORE_CHINESE_NUMBER, text)?,
                false => strip_latin_division(text)?,
            };
            let is_caption = matches!(division, Division::Figure | Division::Table);
            // A caption may be in a series of its own, as "Table S1" is, or have no number.
            let unlettered = rest.trim_start().trim_start_matches(|c: char| is_caption && c.is_ascii_uppercase());
            let unnumbered = (is_caption && rest.starts_with([':', '：'])).then_some((Numerals::Arabic, 1, 0, rest));
            let (_, parts, ordinal, rest) = number(rest.trim_start()).or_else(|| number(unlettered)).or(unnumbered)?;
            // As in "Item 7A" and "Figure 3-2".
            let suffix = rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'-').count();
            let is_word = rest[..suffix].bytes().filter(u8::is_ascii_alphabetic).count() > 1;
            let rest = Some(&rest[suffix..]).filter(|_| !is_word)?;
            (division, parts, ordinal, rest.strip_prefix(['.', ':', '：', '、']).unwrap_or(rest))
        };
        Some(Self { series: Series::Named(division, parts), ordinal, length: text.len() - rest.len() })
    }
}

impl Series {
    /// How many parts its numbers have.
    pub fn parts(self) -> u8 {
        match self {
            Self::Decimal(parts) | Self::Named(_, parts) => parts,
            Self::Bullet(_) | Self::Counter(..) => 1,
        }
    }

    /// Whether it numbers the items of lists. The others number headings and captions, or are numbers by chance.
    pub fn makes_list(self) -> bool {
        match self {
            Self::Bullet(_) | Self::Counter(Numerals::Circled, _) => true,
            Self::Counter(_, punctuation) => punctuation != Punctuation::None,
            Self::Decimal(_) | Self::Named(..) => false,
        }
    }
}

fn strip_division<'a>(table: &[(Division, &[&str])], text: &'a str) -> Option<(Division, &'a str)> {
    table.iter().find_map(|(division, words)| Some((*division, words.iter().find_map(|word| text.strip_prefix(word))?)))
}

fn strip_latin_division(text: &str) -> Option<(Division, &str)> {
    const LONGEST_WORD: usize = 11;
    let text = Some(text).filter(|text| text.starts_with(|c: char| c.is_ascii_uppercase() || c == '§'))?;
    let end = text.bytes().take(LONGEST_WORD + 1).position(|byte| matches!(byte, b' ' | b':' | b'0'..=b'9'))?;
    let (word, rest) = text.split_at(end);
    // Most texts begin with two plain words.
    let mut next = rest.trim_start().bytes().take(2).take_while(u8::is_ascii_alphabetic);
    if next.any(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let is_word = |known: &&str| {
        known.len() == word.len()
            && known.as_bytes()[0] | 0x20 == word.as_bytes()[0] | 0x20
            && word.chars().flat_map(char::to_lowercase).eq(known.chars())
    };
    DIVISIONS.iter().find(|(_, words)| words.iter().any(is_word)).map(|(division, _)| (*division, rest))
}

/// The number with which `text` begins: its numerals, its count of parts, the value of the last, and what follows.
fn number(text: &str) -> Option<(Numerals, u8, u32, &str)> {
    let (numerals, mut value, mut rest) = arabic(text).or_else(|| chinese(text)).or_else(|| letters(text))?;
    let mut parts = 1;
    while let Some((_, next, after)) = rest.strip_prefix(['.', '．']).and_then(arabic).filter(|_| parts < 8) {
        (parts, value, rest) = (parts + 1, next, after);
    }
    Some((numerals, parts, value, rest))
}

fn arabic(text: &str) -> Option<(Numerals, u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    digits.parse().ok().filter(|_| digits.len() <= 3).map(|value| (Numerals::Arabic, value, rest))
}

fn chinese_digit(c: char) -> Option<u32> {
    const DIGITS: [char; 10] = ['〇', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
    DIGITS.iter().position(|&digit| digit == c).map(|value| value as u32)
}

fn chinese(text: &str) -> Option<(Numerals, u32, &str)> {
    if !text.starts_with(is_cjk) {
        return None;
    }
    let (mut total, mut digit, mut length) = (0, 0, 0);
    for c in text.chars().take(6) {
        match (c, chinese_digit(c)) {
            ('十', _) => (total, digit) = (total + 10 * digit.max(1), 0),
            ('百', _) => (total, digit) = (total + 100 * digit.max(1), 0),
            ('零', _) => {}
            (_, Some(value)) => digit = value,
            _ => break,
        }
        length += c.len_utf8();
    }
    (length > 0).then_some((Numerals::Chinese, total + digit, &text[length..]))
}

fn letters(text: &str) -> Option<(Numerals, u32, &str)> {
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    let first = word.bytes().next().filter(|_| !rest.starts_with(|c: char| c.is_alphabetic() && !is_cjk(c)))?;
    let capital = first.is_ascii_uppercase();
    match roman(word) {
        Some(value) => Some((Numerals::Roman { capital }, value, rest)),
        None if word.len() == 1 => Some((Numerals::Letters { capital }, u32::from(first & 0x1f), rest)),
        None => None,
    }
}

/// The value of a Roman numeral below forty, which is as far as clauses and front pages count.
pub fn roman(word: &str) -> Option<u32> {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let is_one_case =
        word.bytes().all(|byte| b"ivx".contains(&byte)) || word.bytes().all(|byte| b"IVX".contains(&byte));
    if word.is_empty() || !is_one_case {
        return None;
    }
    let units = word.trim_start_matches(['x', 'X']);
    let tens = word.len() - units.len();
    let value = 10 * tens + UNITS.iter().position(|known| known.eq_ignore_ascii_case(units))?;
    (tens <= 3).then_some(value as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_an_ordinal_and_an_end() {
        for (text, number, ordinal) in [
            ("1.2 Scope", "1.2", 2),
            ("IV. Results", "IV.", 4),
            ("(b) the buyer", "(b)", 2),
            ("Item 7A. Risk", "Item 7A.", 7),
            ("ARTICLE XII", "ARTICLE XII", 12),
            ("第二十三章总则", "第二十三章", 23),
            ("一、概况", "一、", 1),
            ("（十二）其他", "（十二）", 12),
            ("B.3 Prompts", "B.3", 3),
            ("Fig. 3: Sales", "Fig. 3:", 3),
            ("Table SA3. Cases", "Table SA3.", 3),
            ("•Milk", "•", 0),
        ] {
            let numbering = Numbering::of(text).expect(text);
            assert_eq!((&text[..numbering.length], numbering.ordinal), (number, ordinal));
        }
    }

    #[test]
    fn sentences_and_amounts_have_none() {
        for text in ["1.5 million", "Section 5 of the Act", "2023 Results", "-5 degrees", "A Toy", "U.S. law", "第三方"]
        {
            assert_eq!(Numbering::of(text), None, "{text}");
        }
    }

    #[test]
    fn an_i_after_an_h_is_a_letter() {
        let [a, h, i] = ["(a) x", "(h) x", "(i) x"].map(|text| Numbering::of(text).unwrap());
        assert_eq!(i.after(h).series, h.series);
        assert_ne!(i.after(a).series, a.series);
    }
}
