//! Fonts that only their embedded programs explain.

use super::*;

pub const TYPE_1: &[u8] = b"%!PS-AdobeFont-1.0: Any\n/Encoding 256 array\n0 1 255 {1 index exch /.notdef put} for\n\
    dup 0 /minus put\ndup 49 /seven put\nreadonly def\ncurrentfile eexec\n";

/// Three glyphs, of which code 1 is `seven` and code 2 is `Euro`.
pub const CFF: &[u8] = b"\x01\x00\x04\x01\
    \x00\x01\x01\x01\x02A\
    \x00\x01\x01\x01\x07\xb0\x0f\xac\x10\xb5\x11\
    \x00\x01\x01\x01\x05Euro\
    \x00\x00\x00\
    \x00\x02\x01\x02\
    \x00\x00\x18\x01\x87\
    \x00\x03\x01\x01\x02\x03\x04\x0e\x0e\x0e";

/// Codes 65 and 66 select glyphs 1 and 2. A Unicode table says that glyph 1 is 大 or its radical, and glyph 2 is named.
pub fn truetype() -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let records = [0, 2, 3, 0, 0, 20, 3, 10, 0, 34];
    let symbol = [6, 14, 0, 0xf041, 2, 1, 2];
    let unicode = [12, 0, 0, 40, 0, 0, 0, 2, 0, 0x2f24, 0, 0x2f24, 0, 1, 0, 0x5927, 0, 0x5927, 0, 1];
    let cmap = words(&[&records[..], &symbol, &unicode].concat());
    let post = [words(&[2]), vec![0; 30], words(&[3, 0, 0, 258]), b"\x03f_i".to_vec()].concat();
    // One lookup makes glyph 3 of glyphs 2 and 1, and the next makes glyph 4 a variant of glyph 1.
    let ligature = [4, 0, 1, 8, 1, 18, 1, 8, 1, 4, 3, 2, 1, 1, 1, 2];
    let variant = [1, 0, 1, 8, 1, 6, 3, 1, 1, 1];
    let substitutions = words(&[&[1, 0, 0, 0, 10, 2, 6, 38][..], &ligature, &variant].concat());
    let (mut directory, mut data) = (words(&[1, 0, 3, 0, 0, 0]), Vec::new());
    for (tag, table) in [(b"GSUB", substitutions), (b"cmap", cmap), (b"post", post)] {
        directory.extend([tag, &words(&[0, 0, 0, 60 + data.len() as u16, 0, table.len() as u16])[..]].concat());
        data.extend(table);
    }
    [directory, data].concat()
}

pub fn embedding(program: &[u8]) -> Sample {
    Sample::new("/Subtype /Type1 /BaseFont /Any /FontDescriptor << /Flags 4 /FontFile3 $1 >>", &[program])
}

#[test]
fn built_in_encodings() {
    assert_eq!(embedding(TYPE_1).text("<0031>"), "−7");
    assert_eq!(embedding(CFF).text("<0201>"), "€7");
    assert_eq!(embedding(&truetype()).text("(AB)"), "大fi");
}

#[test]
fn a_ligature_or_a_variant_means_what_it_replaces() {
    let entries = type0("/Encoding /Identity-H /ToUnicode $2", "/FontDescriptor << /FontFile2 $1 >>");
    let font = Sample::new(&entries, &[&truetype(), b"beginbfchar <0003> <E001> endbfchar"]);
    assert_eq!(font.text("<00030004>"), "fi大大");
}

#[test]
fn cids_lead_to_glyphs_through_their_map() {
    let entries = type0("/Encoding /Identity-H", "/CIDToGIDMap $2 /FontDescriptor << /FontFile2 $1 >>");
    assert_eq!(Sample::new(&entries, &[&truetype(), &[0, 0, 0, 2, 0, 1]]).text("<00020001>"), "大fi");
}
