//! The words that we know, a line for each language: English, German, French, Spanish and Portuguese, Italian, Dutch,
//! and Chinese. A list is never complete, so no decision may rest on one alone.

/// Entries in lower case match in any case.
pub struct Words {
    by_language: &'static [&'static [&'static str]],
    /// For each [`opening`], a bit for the length of each entry that has it. Nearly every word that is asked about is
    /// no entry, and this says so at once.
    lengths: [u16; OPENINGS],
}

const OPENINGS: usize = 1 << 10;

/// A number for the first two bytes of `text`, which is the same in either case.
const fn opening(text: &[u8]) -> usize {
    match *text {
        [] => 0,
        [only] => only as usize & 31,
        [first, second, ..] => first as usize & 31 | (second as usize & 31) << 5,
    }
}

/// The bit that stands for a length of `bytes`.
const fn length_bit(bytes: usize) -> u16 {
    1 << if bytes < 15 { bytes } else { 15 }
}

impl Words {
    const fn new(by_language: &'static [&'static [&'static str]]) -> Self {
        let (mut lengths, mut language) = ([0; OPENINGS], 0);
        while language < by_language.len() {
            let mut index = 0;
            while index < by_language[language].len() {
                let entry = by_language[language][index].as_bytes();
                lengths[opening(entry)] |= length_bit(entry.len());
                index += 1;
            }
            language += 1;
        }
        Self { by_language, lengths }
    }

    fn lengths_like(&self, text: &str) -> u16 {
        self.lengths[opening(text.as_bytes())]
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> {
        self.by_language.iter().flat_map(|language| language.iter().copied())
    }

    pub fn has(&self, word: &str) -> bool {
        self.lengths_like(word) & length_bit(word.len()) != 0
            && self.iter().any(|known| known.eq_ignore_ascii_case(word))
    }

    pub fn has_exactly(&self, word: &str) -> bool {
        self.lengths_like(word) & length_bit(word.len()) != 0 && self.iter().any(|known| known == word)
    }

    /// Whether an entry begins with `start`, which has two bytes or more.
    pub fn has_beginning(&self, start: &str) -> bool {
        let is_start = |known: &[u8]| known.eq_ignore_ascii_case(start.as_bytes());
        self.lengths_like(start) != 0
            && self.iter().any(|known| known.as_bytes().get(..start.len()).is_some_and(is_start))
    }

    /// What follows the entry that `line` begins with.
    #[inline]
    pub fn after<'a>(&self, line: &'a str) -> Option<&'a str> {
        let is_possible = self.lengths_like(line) | self.lengths[opening(line.as_bytes().get(..1)?)] != 0;
        if is_possible { self.search_at_start(line) } else { None }
    }

    fn search_at_start<'a>(&self, line: &'a str) -> Option<&'a str> {
        let first = line.as_bytes().first()?.to_ascii_lowercase();
        self.iter().filter(|known| known.as_bytes()[0] == first).find_map(|known| {
            let (start, rest) = line.split_at_checked(known.len())?;
            start.eq_ignore_ascii_case(known).then_some(rest)
        })
    }
}

/// The months in full. Any beginning of three letters or more is an abbreviation.
pub static MONTHS: Words = Words::new(&[
    &["january", "february", "march", "april", "may", "june", "july", "august", "september", "october"],
    &["november", "december"],
    &["januar", "februar", "märz", "mrz", "mai", "juni", "juli", "oktober", "dezember"],
    &["janvier", "février", "mars", "avril", "juin", "juillet", "août", "septembre", "octobre", "novembre", "décembre"],
    &["enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto", "septiembre", "octubre", "diciembre"],
    &["gennaio", "febbraio", "aprile", "maggio", "giugno", "luglio", "settembre", "ottobre", "dicembre"],
    &["januari", "februari", "maart", "mrt", "mei", "augustus"],
]);

/// Words that cannot end a sentence or a label.
pub static CONNECTORS: Words = Words::new(&[
    &["a", "an", "and", "as", "at", "before", "by", "for", "from", "in", "of", "on", "or", "per", "the", "to", "&"],
    &["under", "with"],
    &["und", "oder", "der", "die", "das", "des", "für", "von", "vom", "mit", "aus", "auf", "zum", "zur", "bis"],
    &["et", "ou", "de", "du", "le", "la", "les", "pour", "sur", "aux", "à"],
    &["y", "del", "el", "los", "las", "por", "para", "con"],
    &["di", "della", "il"],
    &["en", "van", "het", "voor"],
    &["及", "和", "与", "的", "至"],
]);

/// What a table's number follows in its title. Of two that begin alike, the longer comes first.
pub static TABLE_LABELS: Words = Words::new(&[
    &["tableau", "table", "tab.", "exhibit", "schedule"],
    &["tabelle"],
    &["tabla", "tabela", "cuadro"],
    &["tabella"],
    &["tabel"],
    &["表", "图表", "附表"],
]);

/// What a figure's number follows in its title. Of two that begin alike, the longer comes first.
pub static FIGURE_LABELS: Words = Words::new(&[
    &["figure", "fig.", "chart", "graphique", "graph"],
    &["abbildung", "abb.", "grafik"],
    &["figura", "gráfico", "grafico"],
    &["figuur"],
    &["图", "圖"],
]);

/// How a note under a table begins.
pub static NOTE_LABELS: Words = Words::new(&[
    &["source", "note", "*"],
    &["quelle", "anmerkung"],
    &["fuente", "fonte", "nota:"],
    &["bron:"],
    &["注", "资料来源", "数据来源"],
]);

/// What a line says that gives the unit of a table's amounts.
pub static UNIT_PHRASES: Words = Words::new(&[
    &["in million", "in thousand", "in billion", "amounts in", "figures in", "in percent", "dollars in"],
    &["millions of", "thousands of", "(million", "(thousand", "(billion", "$ million", "$ thousand", "000s"],
    &["in tsd", "in mio", "in mrd", "in teur", "in tausend", "angaben in", "beträge in"],
    &["en million", "en millier", "montants en"],
    &["en miles", "en millones", "em milh"],
    &["in migliaia", "in milioni"],
    &["in duizend", "in miljoen", "bedragen in"],
    &["单位：", "单位:", "單位：", "币种"],
]);

/// The words around a page's number.
pub static PAGE_WORDS: Words = Words::new(&[
    &["page", "p", "of"],
    &["seite", "von", "blatt"],
    &["sur", "de"],
    &["página", "pág"],
    &["pagina", "pag", "di"],
    &["van", "blz"],
    &["第", "页", "頁", "共", "页共", "页码"],
]);

/// What says that something goes on from the page before, or on the next.
pub static CONTINUED: Words = Words::new(&[
    &["continued", "cont"],
    &["fortsetzung", "fortgesetzt"],
    &["suite"],
    &["continuación", "continuação"],
    &["segue"],
    &["vervolg"],
    &["续", "續", "续表", "续上表", "接上页"],
]);

/// The labels of the lines where people sign.
pub static SIGNATURE_LABELS: Words = Words::new(&[
    &["by", "its", "name", "title", "date", "signature", "address"],
    &["unterschrift"],
    &["firma"],
    &["handtekening"],
    &["签字", "盖章"],
]);

/// Currencies that are written in letters, before or after an amount. These match in their own case only.
pub static CURRENCIES: Words = Words::new(&[
    &["EUR", "USD", "GBP", "CHF", "CNY", "RMB", "JPY", "HKD", "SGD", "CAD", "AUD", "NZD", "INR", "SEK", "NOK", "DKK"],
    &["PLN", "CZK", "HUF", "RON", "BRL", "MXN", "ZAR", "Rs", "Rs.", "Fr.", "kr", "kr.", "zł", "Kč", "Ft", "元"],
    &["Bs.", "RM", "Rp"],
]);

/// What follows a debit in place of a minus sign, and what follows a credit. These match in their own case only.
pub static DEBIT_MARKS: Words = Words::new(&[&["DR", "Dr"], &["S"]]);
pub static CREDIT_MARKS: Words = Words::new(&[&["CR", "Cr"], &["H"]]);

/// What stands in a cell that has no amount, other than a dash.
pub static NIL_MARKS: Words =
    Words::new(&[&["n/a", "na", "n.a.", "nm", "n/m", "†", "‡", "#", "..", "...", "…"], &["k.a."], &["n.d."]]);

/// Units of amounts that are not a few Latin letters.
pub static UNITS: Words = Words::new(&[&["m²", "m³", "stück"], &["元", "万元", "亿元", "万", "亿"]]);
