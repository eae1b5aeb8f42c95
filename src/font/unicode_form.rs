//! The predefined CMaps whose codes are the text itself, such as `UniGB-UTF8-H`.

use super::codespace::{Code, CodeRange};

#[derive(Debug, Clone, Copy)]
pub(super) enum UnicodeForm {
    Utf8,
    /// UCS-2 as well.
    Utf16,
    Utf32,
}

impl UnicodeForm {
    pub fn of_cmap(name: &[u8]) -> Option<Self> {
        Some(match name.strip_prefix(b"Uni")?.split(|&byte| byte == b'-').nth(1)? {
            b"UTF8" => Self::Utf8,
            b"UTF32" => Self::Utf32,
            _ => Self::Utf16,
        })
    }

    /// The codes that there are, unless they are those of the CMap's table, which is kept in UTF-16.
    pub fn codespace(self) -> Option<Vec<CodeRange>> {
        let ranges: &[(&[u8], &[u8])] = match self {
            Self::Utf8 => &[
                (b"\x00", b"\x7f"),
                (b"\xc0\x80", b"\xdf\xbf"),
                (b"\xe0\x80\x80", b"\xef\xbf\xbf"),
                (b"\xf0\x80\x80\x80", b"\xf7\xbf\xbf\xbf"),
            ],
            Self::Utf16 => return None,
            Self::Utf32 => &[(b"\x00\x00\x00\x00", b"\x00\x10\xff\xff")],
        };
        Some(ranges.iter().map(|(low, high)| CodeRange::new(Code::of(low), Code::of(high))).collect())
    }

    pub fn character(self, code: Code) -> Option<char> {
        match self {
            Self::Utf8 => str::from_utf8(&code.key().to_be_bytes()[..code.length.into()]).ok()?.parse().ok(),
            Self::Utf16 if code.length > 2 => {
                char::decode_utf16([(code.value >> 16) as u16, code.value as u16]).next()?.ok()
            }
            Self::Utf16 | Self::Utf32 => char::from_u32(code.value),
        }
    }

    pub fn utf16_code(character: char) -> Code {
        let value = character.encode_utf16(&mut [0; 2]).iter().fold(0, |value, &unit| value << 16 | u32::from(unit));
        Code { value, length: 2 * character.len_utf16() as u8 }
    }
}
