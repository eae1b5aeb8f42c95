//! What a glyph's number tells, in a font that says nothing else about it.

use super::descriptor::{Descriptor, Family};
use super::encoding::BaseEncoding;
use super::standard::Standard;
use super::widths::Widths;

/// Listed widths that are within this many thousandths of a standard font's are that font's, rounded.
const SAME_WIDTH: f32 = 2.0;

/// The ligatures of Calibri, which Word sets by default and many producers fail to map: the number of each, and
/// those of its light, regular and bold widths that no other ligature has.
const CALIBRI_LIGATURES: [(&str, u32, &[u16]); 9] = [
    ("ff", 299, &[574, 583]),
    ("fi", 302, &[]),
    ("ffi", 312, &[791, 808, 839]),
    ("fl", 327, &[]),
    ("ft", 332, &[604, 616, 636]),
    ("tf", 414, &[]),
    ("ti", 415, &[542, 557, 585]),
    ("tt", 425, &[622, 634, 656]),
    ("tti", 427, &[834, 856, 895]),
];

/// The text of a glyph in one of Office's fonts. A subset that numbers its glyphs anew has too few to reach these.
pub(super) fn in_family(family: Family, glyph: u32) -> Option<String> {
    match (family, glyph) {
        (Family::Calibri, _) => calibri_ligature(glyph).map(String::from),
        // The italic letters of equations. Unicode leaves a gap where the h would be.
        (Family::CambriaMath, 1860) => Some('ℎ'.into()),
        (Family::CambriaMath, 1827..=1878) => char::from_u32(u32::from('𝐴') + glyph - 1827).map(String::from),
        _ => None,
    }
}

pub(super) fn calibri_ligature(glyph: u32) -> Option<&'static str> {
    CALIBRI_LIGATURES.iter().find(|(_, number, _)| *number == glyph).map(|(letters, ..)| *letters)
}

/// The ligature that advances by this share of the font size.
pub(super) fn calibri_ligature_of_width(advance: f32) -> Option<&'static str> {
    let width = (advance * 1000.0).round() as u16;
    CALIBRI_LIGATURES.iter().find(|(.., widths)| widths.contains(&width)).map(|(letters, ..)| *letters)
}

/// The character of a glyph in one of the two orders that most Latin fonts have.
///
/// An embedded subset may have been renumbered, so there an order is believed only if the widths bear it out, which
/// those of a monospaced font cannot. `widths` are by glyph number, if the font has such.
pub(super) fn in_usual_order(glyph: u32, widths: Option<&Widths>, descriptor: &Descriptor) -> Option<char> {
    let standard = descriptor.standard.filter(|font| font.is_latin());
    if !descriptor.is_embedded() {
        return standard.and_then(|_| in_truetype_order(glyph));
    }
    let widths = widths?;
    let listed = |order: fn(u32) -> Option<char>| -> Vec<(char, f32)> {
        let ascii = (1..=LAST_ASCII_GLYPH).filter_map(|glyph| Some((order(glyph)?, widths.get(glyph)?)));
        ascii.filter(|&(_, width)| width > 0.0).collect()
    };
    let truetype = listed(in_truetype_order);
    let is_same = |font: Standard| {
        let agrees =
            |&(character, width)| font.width(character).is_some_and(|known| f32::abs(known - width) < SAME_WIDTH);
        font.is_proportional() && !truetype.is_empty() && truetype.iter().all(agrees)
    };
    if standard.is_some_and(is_same) {
        in_truetype_order(glyph)
    } else if Standard::any_resembles(&truetype) {
        // Past ASCII, only Arial, Times New Roman and their kin agree.
        in_truetype_order(glyph).filter(|_| glyph <= LAST_ASCII_GLYPH)
    } else {
        in_postscript_order(glyph).filter(|_| Standard::any_resembles(&listed(in_postscript_order)))
    }
}

const LAST_ASCII_GLYPH: u32 = 97;

/// MacRoman from glyph 3, without its delete and its no-break space.
fn in_truetype_order(glyph: u32) -> Option<char> {
    let skipped = match glyph {
        3..=LAST_ASCII_GLYPH => 29,
        98..=171 => 30,
        172..=184 => 31,
        _ => return None,
    };
    BaseEncoding::MacRoman.character(glyph as u8 + skipped)
}

/// The characters of the standard encoding, from glyph 1.
fn in_postscript_order(glyph: u32) -> Option<char> {
    let codes = (b' '..=b'~').chain(0xa1..=0xff);
    codes.filter_map(|code| BaseEncoding::Standard.character(code)).nth(glyph.checked_sub(1)? as usize)
}
