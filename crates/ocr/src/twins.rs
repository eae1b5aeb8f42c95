//! Tells apart the characters that a poor scan makes alike, by what else is on the page.
//!
//! Scanning to black and white loses hairlines: the tail of a comma, and the bar of a dollar sign. A character is
//! changed only if the recogniser itself wavered, and its word is then marked as uncertain.

use crate::line::{Line, Word};

/// The most confidence that a changed figure keeps.
const CHANGED: f32 = 0.7;

/// What `character` may be, with a little of its ink lost or added.
pub fn twin_of(character: char) -> Option<char> {
    [['.', ','], [',', '.'], ['S', '$'], ['l', 'I']]
        .into_iter()
        .find_map(|[one, twin]| (one == character).then_some(twin))
}

pub fn settle(lines: &mut [Line]) {
    restore_dollars(lines);
    let mut words: Vec<_> =
        lines.iter_mut().filter(|line| line.angle == 0.0).flat_map(|line| &mut line.words).collect();
    restore_commas(&mut words);
    words.into_iter().for_each(restore_capitals);
}

impl Word {
    fn take_twin(&mut self, index: usize) {
        let characters = self.text.chars().enumerate();
        self.text = characters.map(|(at, it)| twin_of(it).filter(|_| at == index).unwrap_or(it)).collect();
        self.confidence = self.confidence.min(CHANGED);
    }
}

/// If any `S` that stands where a currency would is a little like a `$`, they all are.
fn restore_dollars(lines: &mut [Line]) {
    const WAVERS: f32 = 0.02;
    let mut suspects = Vec::new();
    for line in lines {
        let is_all_figures = line.words.iter().all(|word| word.text == "S" || word.is_figure());
        for word in &mut line.words {
            let index = usize::from(word.text.starts_with(['(', '-']));
            let is_suspect = word.text[index..].strip_prefix('S').is_some_and(|rest| match rest {
                "" => is_all_figures,
                _ => word.is_figure() && !rest.starts_with('-') && !rest.contains(char::is_alphabetic),
            });
            suspects.extend(is_suspect.then_some((word, index)));
        }
    }
    if suspects.iter().any(|(word, index)| word.twins[*index] >= WAVERS) {
        suspects.into_iter().for_each(|(word, index)| word.take_twin(index));
    }
}

/// A comma or a point between digits.
#[derive(Clone, Copy)]
struct Separator {
    word: usize,
    index: usize,
    is_comma: bool,
    /// Whether three digits follow, as after a separator of thousands.
    is_before_three: bool,
    /// The probability that it is the other of the two.
    doubt: f32,
}

/// A doubtful point is a comma if the amounts in its column have commas in that place.
fn restore_commas(words: &mut [&mut Word]) {
    /// Commas are faint on a page where their mean doubt is above this.
    const FAINT: f32 = 0.015;
    let separators: Vec<_> = words.iter().enumerate().flat_map(|(index, word)| separators(index, word)).collect();
    let commas: Vec<_> = separators.iter().filter(|it| it.is_comma).collect();
    let are_faint = commas.iter().map(|comma| comma.doubt).sum::<f32>() > FAINT * commas.len() as f32;
    // A column may well have a rate of 4.125 below 1,200, but hardly a price of 4.12 below 12,00.
    let least_doubt = |point: &Separator| if are_faint || !point.is_before_three { 0.002 } else { 0.1 };
    for point in separators.iter().filter(|it| !it.is_comma && it.doubt >= least_doubt(it)) {
        let own = &words[point.word];
        let in_column = commas.iter().filter(|it| words[it.word].left < own.right && own.left < words[it.word].right);
        let votes: i32 = in_column.map(|it| if it.is_before_three == point.is_before_three { 1 } else { -1 }).sum();
        if votes >= 2 {
            words[point.word].take_twin(point.index);
        }
    }
}

/// Those of a word that has the shape of an amount, whichever they are. A date or a version has not.
fn separators(word: usize, Word { text, twins, .. }: &Word) -> Vec<Separator> {
    let start = text.chars().take_while(|it| !it.is_ascii_digit()).count();
    let number = text.trim_matches(|it: char| !it.is_ascii_digit());
    let groups: Vec<_> = number.split(['.', ',']).collect();
    let [first, middle @ .., last] = &groups[..] else { return Vec::new() };
    let is_grouped = !middle.is_empty() || last.len() == 3;
    let is_amount = groups.iter().all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit()))
        && middle.iter().all(|group| group.len() == 3)
        && last.len() <= 3
        && !(is_grouped && (first.len() > 3 || first.starts_with('0')));
    let marks = number.match_indices(['.', ',']).zip(&groups[1..]).filter(|_| is_amount);
    let separator = |((at, mark), after): ((usize, &str), &&str)| {
        let index = start + at;
        Separator { word, index, is_comma: mark == ",", is_before_three: after.len() == 3, doubt: twins[index] }
    };
    marks.map(separator).collect()
}

/// Without serifs, a small `l` and a capital `I` are one stroke.
fn restore_capitals(word: &mut Word) {
    let capitals = word.text.chars().filter(char::is_ascii_uppercase).count();
    if capitals >= 2 && !word.text.contains(|it: char| it.is_lowercase() && it != 'l') {
        let doubtful =
            word.text.chars().zip(&word.twins).map(|(it, &doubt)| if it == 'l' && doubt > 0.01 { 'I' } else { it });
        word.text = doubtful.collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Settles a column of words, each with the doubt of all its characters.
    fn settled(column: &[(&str, f32)]) -> Vec<(String, bool)> {
        let line = |&(text, doubt): &(&str, f32)| {
            let word =
                Word { text: text.into(), left: 0.0, right: 9.0, confidence: 1.0, twins: vec![doubt; text.len()] };
            Line { words: vec![word], ..Line::default() }
        };
        let mut lines: Vec<_> = column.iter().map(line).collect();
        settle(&mut lines);
        lines.iter().map(|line| (line.words[0].text.clone(), line.words[0].confidence < 1.0)).collect()
    }

    #[test]
    fn a_doubtful_point_follows_its_column() {
        for (others, seen, doubt, right) in [
            (["1,200", "13,400"], "2.761.395", 0.2, "2,761,395"),
            (["1,200", "13,400"], "€(2.310.7)", 0.2, "€(2,310.7)"),
            (["114,00", "-5,44"], "157.81", 0.3, "157,81"),
            (["114,00", "-5,44"], "1.157.81", 0.3, "1.157,81"),
            (["1,200", "13,400"], "4.125", 0.02, "4.125"),
            (["1,200", "13,400"], "0.125", 0.4, "0.125"),
            (["1.200", "13.400"], "4.125", 0.4, "4.125"),
            (["114,00", "-5,44"], "03.01.31", 0.4, "03.01.31"),
        ] {
            assert_eq!(settled(&[(others[0], 0.0), (others[1], 0.0), (seen, doubt)])[2], (right.into(), seen != right));
        }
    }

    #[test]
    fn an_s_stays_unless_the_recogniser_wavered() {
        let texts =
            |doubt| settled(&[("S", 0.0), ("(S1.67)", doubt), ("S-1", 0.0), ("S3A", 0.0)]).into_iter().map(|it| it.0);
        assert!(texts(0.0).eq(["S", "(S1.67)", "S-1", "S3A"]));
        assert!(texts(0.1).eq(["$", "($1.67)", "S-1", "S3A"]));
    }
}
