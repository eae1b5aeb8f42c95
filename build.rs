//! Turns Adobe's predefined CMaps, encodings and font metrics into tables that are searched where they lie in the binary.
//!
//! Unpacking them at run time would take longer than extracting a short document. `src/font/` reads them.

use std::error::Error;
use std::fmt::Write as _;
use std::path::Path;
use std::{env, fs};

use hayro_cmap::{BfString, CMap, CMapName, load_embedded};
use pdf_core_14_font_afms as afm;

const COLLECTIONS: [&str; 4] = ["GB1", "CNS1", "Japan1", "Korea1"];

/// The names that the PDF specification lists, without the `H` or `V` that gives the direction of writing.
const ENCODINGS: &str = "\
    GB-EUC- GBpc-EUC- GBK-EUC- GBKp-EUC- GBK2K- UniGB-UCS2- UniGB-UTF16- \
    B5pc- HKscs-B5- ETen-B5- ETenms-B5- CNS-EUC- UniCNS-UCS2- UniCNS-UTF16- \
    83pv-RKSJ- 90ms-RKSJ- 90msp-RKSJ- 90pv-RKSJ- Add-RKSJ- Ext-RKSJ- EUC- UniJIS-UCS2- UniJIS-UCS2-HW- UniJIS-UTF16- \
    KSC-EUC- KSCms-UHC- KSCms-UHC-HW- KSCpc-EUC- UniKS-UCS2- UniKS-UTF16-";

const CHARACTER_SETS: [(&str, CharacterOfCode); 6] = [
    ("STANDARD", |code| pdf_encoding::STANDARD.get(code)),
    ("WIN_ANSI", |code| pdf_encoding::WINANSI.get(code)),
    ("MAC_ROMAN", |code| pdf_encoding::MACROMAN.get(code)),
    ("MAC_EXPERT", |code| pdf_encoding::MACEXPERT.get(code)),
    ("SYMBOL", |code| pdf_encoding::SYMBOL.get(code)),
    ("DINGBATS", dingbat),
];

/// In the order of `WIDTHS` in `src/font/standard.rs`.
const METRICS: [&str; 11] = [
    afm::HELVETICA,
    afm::HELVETICA_BOLD,
    afm::HELVETICA_OBLIQUE,
    afm::HELVETICA_BOLD_OBLIQUE,
    afm::TIMES_ROMAN,
    afm::TIMES_BOLD,
    afm::TIMES_ITALIC,
    afm::TIMES_BOLD_ITALIC,
    afm::COURIER,
    afm::SYMBOL,
    afm::ZAPF_DINGBATS,
];

type CharacterOfCode = fn(u8) -> Option<char>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = env::var("OUT_DIR")?;
    let out = Path::new(&out);

    fs::write(out.join("character_sets.rs"), CHARACTER_SETS.map(character_set).concat())?;
    fs::write(out.join("widths.rs"), format!("[{}]", METRICS.map(widths).concat()))?;

    let mut collections = String::new();
    for ordering in COLLECTIONS {
        collections += &collection(ordering, out)?;
    }
    fs::write(out.join("collections.rs"), format!("&[{collections}]"))?;

    let mut encodings = String::new();
    for name in ENCODINGS.split(' ').chain([""]).flat_map(|stem| [format!("{stem}H"), format!("{stem}V")]) {
        if let Some(cmap) = load(&name) {
            encodings += &encoding(&name, &cmap, out)?;
        }
    }
    Ok(fs::write(out.join("encodings.rs"), format!("&[{encodings}]"))?)
}

/// The library lacks the ornamental brackets, which Unicode has in the font's order.
fn dingbat(code: u8) -> Option<char> {
    match code {
        0x80..=0x8d => ('❨'..='❵').nth(usize::from(code - 0x80)),
        _ => pdf_encoding::ZDINGBAT.get(code),
    }
}

/// The source of a table from codes to characters.
fn character_set((name, character): (&str, CharacterOfCode)) -> String {
    let characters: Vec<_> = (0..=u8::MAX).map(character).collect();
    format!("pub(super) static {name}: [Option<char>; 256] = {characters:?};\n")
}

/// The source of a font's widths, sorted by character, from lines such as `C 32 ; WX 278 ; N space ; B 0 0 0 0 ;`.
fn widths(metrics: &str) -> String {
    let glyph = |line: &str| {
        let words: Vec<_> = line.split_ascii_whitespace().collect();
        let ["C", code, ";", "WX", width, ";", "N", name, ..] = words[..] else { return None };
        // Only the dingbats have names that Adobe's glyph list lacks.
        let character = match pdf_encoding::glyphname_to_unicode(name) {
            Some(text) => text.chars().next(),
            None => dingbat(code.parse().ok()?),
        };
        Some((character?, width.parse::<u16>().ok()?))
    };
    let mut widths: Vec<_> = metrics.split(['\r', '\n']).filter_map(glyph).collect();
    widths.sort_unstable();
    format!("&{widths:?},\n")
}

fn load(name: &str) -> Option<CMap> {
    CMap::parse(load_embedded(CMapName::from_bytes(name.as_bytes()))?, load_embedded)
}

/// The source of a `Collection`.
fn collection(ordering: &str, out: &Path) -> Result<String> {
    let cmap = load(&format!("Adobe-{ordering}-UCS2")).ok_or("a collection is missing")?;
    let last = (0..=0xffff).rfind(|&cid| cmap.lookup_bf_string(cid).is_some()).ok_or("a collection is empty")?;
    let (mut text, mut starts) = (String::new(), vec![0; 4]);
    for cid in 0..=last {
        match cmap.lookup_bf_string(cid) {
            Some(BfString::Char(one)) => text.push(one),
            Some(BfString::String(several)) => text += &several,
            None => {}
        }
        starts.extend(u32::try_from(text.len())?.to_be_bytes());
    }
    let text = embed(&out.join(format!("{ordering}.text")), text.as_bytes())?;
    let starts = embed(&out.join(format!("{ordering}.starts")), &starts)?;
    Ok(format!("Collection {{ ordering: b{ordering:?}, text: {text}, starts: {starts} }},\n"))
}

/// The source of a `Predefined`.
fn encoding(name: &str, cmap: &CMap, out: &Path) -> Result<String> {
    let mut ranges = Vec::new();
    for length in 1..=4 {
        for range in cmap.cid_ranges(length) {
            let key = range.start() << (32 - 8 * length);
            let (extent, cid) = (u16::try_from(range.end() - range.start())?, u16::try_from(range.cid_start())?);
            ranges.push((u64::from(key) << 32 | u64::from(extent) << 16 | u64::from(cid)).to_be_bytes());
        }
    }
    ranges.sort_unstable();
    let ranges = embed(&out.join(name), ranges.as_flattened())?;

    let mut codespace = String::new();
    for range in std::iter::successors(Some(cmap), |cmap| cmap.base()).flat_map(CMap::codespace_ranges) {
        write!(codespace, "({}, {}, {}), ", range.byte_len(), range.low(), range.high())?;
    }
    let base = str::from_utf8(cmap.base().and_then(|base| base.metadata().name.as_deref()).unwrap_or_default())?;
    let family = cmap.metadata().character_collection.as_ref().and_then(|collection| collection.family.ucs2_cmap());
    let family = family.ok_or("a CMap has no collection")?;
    let ordering = str::from_utf8(family.to_bytes())?.trim_start_matches("Adobe-").trim_end_matches("-UCS2");
    let names = format!("name: b{name:?}, base: b{base:?}, ordering: b{ordering:?}");
    Ok(format!("Predefined {{ {names}, codespace: &[{codespace}], ranges: {ranges} }},\n"))
}

/// Writes `bytes` to a file, and returns the source that includes it.
fn embed(path: &Path, bytes: &[u8]) -> Result<String> {
    fs::write(path, bytes)?;
    Ok(format!("include_bytes!({path:?})"))
}
