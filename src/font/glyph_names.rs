//! The text that a glyph's name stands for.

use read_fonts::ps::agl;

/// The longest name that the specification allows.
pub(super) const NAME_BYTES: usize = 127;

/// TeX's fonts name the larger forms of a symbol, and the other styles of a letter, by these endings.
const TEX_FORMS: [&str; 13] =
    ["bigg", "Bigg", "big", "Big", "display", "text", "widest", "wider", "wide", "bbb", "cal", "frak", "scr"];

pub(super) fn text(name: &[u8]) -> Option<String> {
    // `a65` is a dingbat to the glyph list, but outside that font it is how bitmap fonts number their glyphs.
    if matches!(name, [b'a', b'0'..=b'9', ..]) || name.len() > NAME_BYTES {
        return None;
    }
    let name = str::from_utf8(name).ok()?;
    let unnumbered = name.trim_end_matches(|last: char| last.is_ascii_digit());
    listed(name).or_else(|| listed(TEX_FORMS.iter().find_map(|form| unnumbered.strip_suffix(form))?))
}

pub(super) fn dingbat(name: &[u8]) -> Option<String> {
    listed(str::from_utf8(name).ok()?)
}

/// The code that a made-up name spells, as `a65`, `C65` and `G41` do for a glyph at `place`.
pub(super) fn code(name: &[u8], place: u8) -> Option<u8> {
    let name = str::from_utf8(name).ok()?;
    let decimal = name.trim_start_matches(char::is_alphabetic).parse::<u8>().ok();
    let hex = name.get(name.len().saturating_sub(2)..).and_then(|digits| u8::from_str_radix(digits, 16).ok());
    match name.as_bytes() {
        // This numbers a glyph in some other font, whatever code it has here.
        [b'g', _, ..] => None,
        _ if decimal == Some(place) || hex == Some(place) => Some(place),
        [b'G', _, _] => hex,
        [b'C', _, _] | [b'C', _, _, _] => decimal,
        [one] => Some(*one),
        _ => None,
    }
}

fn listed(name: &str) -> Option<String> {
    let text: String = agl::name_to_chars(name).collect();
    if text.is_empty() { tex(name).map(String::from) } else { Some(text) }
}

/// What TeX's text fonts keep below the space: the ligatures of its usual encodings, and the later one's punctuation.
/// `has` tells which codes the font has.
pub(super) fn tex_text(code: u8, has: impl Fn(u8) -> bool) -> Option<&'static str> {
    // Its PostScript fonts have two ligatures where the others have Greek capitals or accents.
    let is_postscript = || has(2) && has(b'f') && !(11..=31).any(&has);
    Some(match code {
        2 if is_postscript() => "fi",
        3 if is_postscript() => "fl",
        11 | 27 => "ff",
        12 | 28 => "fi",
        13 | 29 => "fl",
        14 | 30 => "ffi",
        15 | 31 => "ffl",
        16 => "“",
        17 => "”",
        21 => "–",
        22 => "—",
        _ => return None,
    })
}

/// The common names of TeX's symbol fonts that Adobe's list lacks.
fn tex(name: &str) -> Option<char> {
    Some(match name {
        "angbracketleft" => '⟨',
        "angbracketright" => '⟩',
        "bardbl" | "vextenddouble" => '‖',
        "vextendsingle" => '|',
        "ceilingleft" => '⌈',
        "ceilingright" => '⌉',
        "floorleft" => '⌊',
        "floorright" => '⌋',
        "check" => '✓',
        "circlecopyrt" => '○',
        "uniondbl" => '⋓',
        "intersectiondbl" => '⋒',
        "unionsq" => '⊔',
        "intersectionsq" => '⊓',
        "unionmulti" => '⊎',
        "subsetsqequal" => '⊑',
        "supersetsqequal" => '⊒',
        "flat" => '♭',
        "sharp" => '♯',
        "circledot" => '⊙',
        "circleminus" => '⊖',
        "contintegral" => '∮',
        "coproduct" => '∐',
        "diamondmath" => '⋄',
        "epsilon1" => 'ϵ',
        "pi1" => 'ϖ',
        "rho1" => 'ϱ',
        "equivasymptotic" => '≍',
        "follows" => '≻',
        "followsequal" => '⪰',
        "precedesequal" => '⪯',
        "greatermuch" => '≫',
        "lessmuch" => '≪',
        "greaterorequalslant" => '⩾',
        "lessorequalslant" => '⩽',
        "greaterorsimilar" => '≳',
        "lessorsimilar" => '≲',
        "hat" => 'ˆ',
        "latticetop" => '⊤',
        "llbracket" => '⟦',
        "rrbracket" => '⟧',
        "lscript" => 'ℓ',
        "mapsto" => '↦',
        "negationslash" => '\u{338}',
        "owner" => '∋',
        "planckover2pi" | "planckover2pi1" => 'ℏ',
        "prime" => '′',
        "rightanglenw" => '⌜',
        "rightanglene" => '⌝',
        "rightanglesw" => '⌞',
        "rightanglese" => '⌟',
        "similarequal" => '≃',
        "square" => '□',
        "squaresolid" => '■',
        "star" => '⋆',
        "triangle" => '△',
        "triangleinv" => '▽',
        "triangleleft" => '◁',
        "triangleright" => '▷',
        "turnstileleft" => '⊢',
        "turnstileright" => '⊣',
        "vector" => '\u{20d7}',
        "visiblespace" => '␣',
        "bracehtipdownleft" | "bracehtipdownright" | "bracehtipupleft" | "bracehtipupright" => '⎯',
        _ => return None,
    })
}
