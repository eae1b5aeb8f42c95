//! From the recogniser's guesses, step by step, to characters.

use crate::net::Guess;
use crate::twins::twin_of;

/// One character of a line, other than a space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Letter {
    pub character: char,
    /// The middle of its steps.
    pub step: f32,
    /// The probability that it is right, and that nothing is missing before it.
    pub confidence: f32,
    /// The probability that a space comes before it.
    pub space: f32,
    /// The probability that it is its twin: see [`twin_of`].
    pub twin: f32,
}

/// Takes the best guess of each step. Steps that repeat a character are one letter, unless a blank parts them.
pub fn letters(steps: &[Vec<Guess>]) -> Vec<Letter> {
    let best =
        |guesses: &Vec<Guess>| guesses.first().and_then(|guess| guess.character).filter(|it| !it.is_whitespace());
    let (mut letters, mut start) = (Vec::<Letter>::new(), 0);
    let (mut space, mut complete) = (0.0f32, 1.0f32);
    for run in steps.chunk_by(|a, b| best(a) == best(b)) {
        let end = start + run.len();
        if let Some(character) = best(&run[0]) {
            let likelihood =
                |twin| run.iter().map(|guesses| probability(guesses, |it| is_alike(it, twin))).fold(0.0, f32::max);
            let (step, twin) = ((start + end) as f32 / 2.0, twin_of(character).map_or(0.0, likelihood));
            letters.push(Letter { character, step, confidence: likelihood(character).min(complete), space, twin });
            (space, complete) = (0.0, 1.0);
        } else {
            // The letters on both sides may spill into these steps. Any other was nearly read here.
            let (before, after) = (letters.last().map(|it| it.character), steps.get(end).and_then(best));
            for (index, guesses) in run.iter().enumerate() {
                let spills = |it| index == 0 && Some(it) == before || index + 1 == run.len() && Some(it) == after;
                space = space.max(probability(guesses, char::is_whitespace));
                complete = complete.min(1.0 - probability(guesses, |it| !it.is_whitespace() && !spills(it)));
            }
        }
        start = end;
    }
    if let Some(last) = letters.last_mut() {
        last.confidence = last.confidence.min(complete);
    }
    letters
}

fn probability(guesses: &[Guess], counts: impl Fn(char) -> bool) -> f32 {
    guesses.iter().filter(|guess| guess.character.is_some_and(&counts)).map(|guess| guess.probability).sum()
}

/// Whether two characters differ only in width or style, so that doubt between them changes no meaning.
fn is_alike(one: char, other: char) -> bool {
    let plain = |character: char| match character {
        '！'..='～' => char::from((character as u32 - '！' as u32) as u8 + b'!'),
        '‐'..='―' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ => character,
    };
    plain(one) == plain(other)
}

/// Whether `character` is one of the square ones of Chinese and Japanese, or their punctuation.
pub fn is_wide(character: char) -> bool {
    character >= '\u{2e80}'
}

/// How far the ink of `character` reaches above and below the baseline in common typefaces, in ems. `None` for
/// marks that say nothing of the size.
pub fn extent(character: char) -> Option<[f32; 2]> {
    Some(match character {
        'a' | 'c' | 'e' | 'm' | 'n' | 'o' | 'r' | 's' | 'u'..='x' | 'z' => [0.5, 0.0],
        'g' | 'p' | 'q' | 'y' | 'ç' => [0.5, 0.21],
        't' => [0.63, 0.0],
        'j' | 'Q' | '(' | ')' | '[' | ']' | '{' | '}' | '|' | '@' => [0.71, 0.2],
        '$' => [0.75, 0.09],
        ',' | ';' => [0.0, 0.14],
        'À'..='Þ' => [0.9, 0.0],
        '/' | '%' | '&' | '?' | '!' | '€' | '£' => [0.71, 0.0],
        _ if !character.is_alphanumeric() => return None,
        _ if is_wide(character) => [0.83, 0.09],
        _ => [0.71, 0.0],
    })
}
