//! The widths of the standard 14 fonts, which a file need not list.

/// The characters of each font in order, with their widths. Each family's styles are in the order regular, bold, italic,
/// bold italic. Couriers differ in nothing we need.
static WIDTHS: [&[(char, u16)]; 11] = include!(concat!(env!("OUT_DIR"), "/widths.rs"));
const HELVETICA: usize = 0;
const TIMES: usize = 4;
const COURIER: usize = 8;
const SYMBOL: usize = 9;
const DINGBATS: usize = 10;

/// In any proportional typeface `i` is narrow and `M` is wide. With this many characters, chance gives such a
/// correlation with another typeface's widths less than once in a hundred thousand fonts.
const FEWEST_COMPARED: usize = 16;
const LEAST_CORRELATION: f32 = 0.87;
/// The width of an average letter, as a share of the em.
pub(super) const AVERAGE_WIDTH: f32 = 0.55;

/// One of the standard fonts, Helvetica by default.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Standard(usize);

impl Standard {
    /// The standard font that a name in lower case stands for.
    pub fn named(name: &str, bold: bool, italic: bool) -> Option<Self> {
        let is = |families: &[&str]| families.iter().any(|family| name.starts_with(family));
        let style = usize::from(bold) + 2 * usize::from(italic);
        Some(Self(match () {
            () if is(&["helv", "arial", "liberationsans", "nimbussan"]) => HELVETICA + style,
            () if is(&["times", "liberationserif", "nimbusrom"]) => TIMES + style,
            () if is(&["cour", "liberationmono", "nimbusmon"]) => COURIER,
            () if is(&["symbol"]) => SYMBOL,
            () if is(&["zapfdingbats"]) => DINGBATS,
            () => return None,
        }))
    }

    pub fn is_latin(self) -> bool {
        self.0 <= COURIER
    }

    pub fn is_proportional(self) -> bool {
        self.0 < COURIER
    }

    /// Whether `widths` could be those of these characters in some text font.
    pub fn any_resembles(widths: &[(char, f32)]) -> bool {
        widths.len() >= FEWEST_COMPARED
            && [HELVETICA, TIMES].into_iter().any(|font| {
                let pair = |&(character, width): &(char, f32)| Some((Self(font).width(character)?, width));
                let pairs: Vec<_> = widths.iter().filter_map(pair).collect();
                correlation(&pairs) >= LEAST_CORRELATION
            })
    }

    /// How wide `text` is in this font, as a share of the font size.
    pub fn measure(self, text: &str) -> f32 {
        let unlisted = |character| if character >= '\u{2e80}' { 1.0 } else { AVERAGE_WIDTH };
        text.chars().map(|character| self.width(character).map_or(unlisted(character), |width| width / 1000.0)).sum()
    }

    /// In thousandths of the font size.
    pub fn width(self, character: char) -> Option<f32> {
        let character = match character {
            _ if self.0 == COURIER => return Some(600.0),
            '\u{a0}' => ' ',
            '\u{ad}' => '-',
            other => other,
        };
        let widths = WIDTHS[self.0];
        widths.binary_search_by_key(&character, |&(known, _)| known).ok().map(|index| widths[index].1.into())
    }
}

fn correlation(pairs: &[(f32, f32)]) -> f32 {
    let mean = |of: &dyn Fn(f32, f32) -> f32| pairs.iter().map(|&(x, y)| of(x, y)).sum::<f32>() / pairs.len() as f32;
    let (x0, y0) = (mean(&|x, _| x), mean(&|_, y| y));
    mean(&|x, y| (x - x0) * (y - y0)) / (mean(&|x, _| (x - x0).powi(2)) * mean(&|_, y| (y - y0).powi(2))).sqrt()
}

#[cfg(test)]
mod tests {
    use pdf_core_14_font_afms as afm;
    use read_fonts::ps::agl;

    use super::*;

    #[test]
    fn every_glyph_has_adobes_width_under_the_character_of_its_name() {
        for (font, metrics) in [
            (Standard::named("arial", false, false), afm::HELVETICA),
            (Standard::named("times", true, true), afm::TIMES_BOLD_ITALIC),
            (Standard::named("symbol", false, false), afm::SYMBOL),
            (Standard::named("zapfdingbats", false, false), afm::ZAPF_DINGBATS),
        ] {
            let glyphs: Vec<_> = metrics.split(['\r', '\n']).filter(|line| line.starts_with("C ")).collect();
            assert!(glyphs.len() > 180);
            for glyph in glyphs {
                let words: Vec<_> = glyph.split_ascii_whitespace().collect();
                let character = agl::name_to_char(words[7]).unwrap();
                assert_eq!(font.unwrap().width(character), words[4].parse().ok(), "{glyph}");
            }
        }
    }
}
