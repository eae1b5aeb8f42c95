//! What a document says of itself, and the strings that it says it in.

use super::{Document, Object, Resolved};
use crate::Result;

/// The document information dictionary.
#[derive(Debug, Default)]
pub(crate) struct Info {
    pub title: Option<String>,
    pub author: Option<String>,
    /// RFC 3339.
    pub created: Option<String>,
    pub modified: Option<String>,
}

/// Decodes a text string: UTF-16 or UTF-8 after a byte-order mark, and otherwise PDFDocEncoding. What is
/// [invisible](is_invisible) is left out.
pub fn text_string(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let characters = char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit));
        characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let mut text: String = match bytes {
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => {
            return bytes
                .chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace())
                .map(doc_encoded)
                .collect();
        }
    };
    // A language code stands between two escape characters.
    let mut is_in_code = false;
    text.retain(|character| {
        is_in_code ^= character == '\x1b';
        !(is_in_code || character == '\x1b' || is_invisible(character))
    });
    text
}

/// Whether `character` shows nothing, and so can carry text that nobody sees or turn round the text beside it. The
/// two joiners and the first variation selectors are not counted, since they change how their neighbours look.
pub fn is_invisible(character: char) -> bool {
    let is_blank = matches!(character, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}' | '\u{3164}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}');
    let sets_direction = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}');
    is_blank || sets_direction || matches!(character, '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

/// lopdf's table lacks the tab and the line ends.
fn doc_encoded(bytes: &[u8]) -> String {
    if bytes.iter().all(|byte| matches!(byte, b' '..=b'~') || byte.is_ascii_whitespace()) {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    lopdf::decode_text_string(&lopdf::Object::string_literal(bytes)).unwrap_or_default()
}

impl Document {
    /// What is damaged is left out.
    pub(crate) fn info(&self) -> Result<Info> {
        let info = optional(self.get(&self.trailer, b"Info"))?;
        let Some(info) = info.as_ref().and_then(Resolved::dict) else { return Ok(Info::default()) };
        let text = |key: &[u8]| -> Result<Option<String>> {
            let value = optional(self.get(info, key))?;
            Ok(value.as_deref().and_then(|value| value.as_string()).map(one_line).filter(|line| !line.is_empty()))
        };
        Ok(Info {
            title: text(b"Title")?,
            author: text(b"Author")?,
            created: text(b"CreationDate")?.as_deref().and_then(rfc_3339),
            modified: text(b"ModDate")?.as_deref().and_then(rfc_3339),
        })
    }

    /// Whether the pages only stand in for an XFA form, which a viewer lays out itself.
    pub(crate) fn is_dynamic_xfa(&self) -> Result<bool> {
        if optional(self.get(self.catalog(), b"NeedsRendering"))?.as_deref() != Some(&Object::Boolean(true)) {
            return Ok(false);
        }
        let form = optional(self.get(self.catalog(), b"AcroForm"))?;
        Ok(form.as_ref().and_then(Resolved::dict).is_some_and(|form| form.has(b"XFA")))
    }
}

/// A text string with single spaces in place of its line ends and control characters.
pub(super) fn one_line(bytes: &[u8]) -> String {
    // No line ends here, so no soft hyphen shows.
    let text = text_string(bytes).replace('\u{ad}', "");
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

pub(super) fn optional<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    result.or_else(|error| if error.is_local_to_page() { Ok(None) } else { Err(error) })
}

/// Converts `D:YYYYMMDDHHmmSS+HH'mm'`, which may stop after any part. With no zone, the time is taken as UTC.
fn rfc_3339(date: &str) -> Option<String> {
    let date = date.strip_prefix("D:").unwrap_or(date);
    let (digits, zone) = date.split_at(date.find(|c: char| !c.is_ascii_digit()).unwrap_or(date.len()));
    if !matches!(digits.len(), 4 | 6 | 8 | 10 | 12 | 14) || digits.len() < 8 && !zone.is_empty() {
        return None;
    }
    let full = format!("{digits}{}", &"00000101000000"[digits.len()..]);
    let part = |start: usize| &full[start..start + 2];
    let local = format!("{}-{}-{}T{}:{}:{}", &full[..4], part(4), part(6), part(8), part(10), part(12));
    humantime::parse_rfc3339_weak(&local).ok()?;
    let offset: String = zone.chars().filter(char::is_ascii_digit).chain("0000".chars()).take(4).collect();
    Some(match (zone.chars().next(), offset.split_at(2)) {
        (Some(sign @ ('+' | '-')), (hours, minutes)) if hours < "24" && minutes < "60" => {
            format!("{local}{sign}{hours}:{minutes}")
        }
        _ => local + "Z",
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_strings() {
        assert_eq!(text_string(b"\xfe\xff\0\x1bzh\0\x1b\x4e\x2d"), "中");
        assert_eq!(text_string(b"\xef\xbb\xbf\xc3\xa9"), "é");
        assert_eq!(text_string(b"\xa0 5\r\n\x84"), "€ 5\r\n—");
        assert_eq!(text_string("\u{feff}a\u{202e}b\u{200b}\u{e0041}\u{2066}c".as_bytes()), "abc");
    }

    #[test]
    fn dates() {
        assert_eq!(rfc_3339("D:20240301123005+08'00'").unwrap(), "2024-03-01T12:30:05+08:00");
        assert_eq!(rfc_3339("D:202403").unwrap(), "2024-03-01T00:00:00Z");
        assert_eq!(rfc_3339("D:20240230"), None);
        assert_eq!(rfc_3339("2024-03-01"), None);
    }
}
