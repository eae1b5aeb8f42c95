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
    let entry = |tag: &[u8], offset: usize, table: &[u8]| {
        [tag, &words(&[0, 0, 0, offset as u16, 0, table.len() as u16])].concat()
    };
    [words(&[1, 0, 2, 0, 0, 0]), entry(b"cmap", 44, &cmap), entry(b"post", 44 + cmap.len(), &post), cmap, post].concat()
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
fn cids_lead_to_glyphs_through_their_map() {
    let entries = type0("/Encoding /Identity-H", "/CIDToGIDMap $2 /FontDescriptor << /FontFile2 $1 >>");
    assert_eq!(Sample::new(&entries, &[&truetype(), &[0, 0, 0, 2, 0, 1]]).text("<00020001>"), "大fi");
}
