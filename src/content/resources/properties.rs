//! Reads the property lists of marked content.

use std::rc::Rc;

use super::PageResources;
use crate::content::lookup::has_name;
use crate::pdf::Resolved;
use crate::pdf::lexer::{Lexer, Token};
use crate::{Result, limits};

/// What a property list says about the content that it marks.
#[derive(Clone, Default)]
pub(in crate::content) struct Properties {
    pub is_off: bool,
    pub is_watermark: bool,
    pub actual_text: Option<Rc<[u8]>>,
    /// The number by which the structure tree knows the content.
    pub id: Option<u32>,
}

impl Properties {
    /// Reads the dictionary whose `<<` has been read, and moves past it. Strings are decoded in `buffer`.
    pub fn read(lexer: &mut Lexer, buffer: &mut Vec<u8>) -> Result<Self> {
        let mut properties = Self::default();
        let mut depth = 1;
        let mut key: &[u8] = b"";
        while depth > 0 {
            let before = lexer.clone();
            match lexer.next() {
                Some(Token::DictStart) => depth += 1,
                Some(Token::DictEnd) => depth -= 1,
                Some(Token::Name(name)) => {
                    properties.is_watermark |= name == b"Watermark" && matches!(key, b"Subtype" | b"Type");
                    key = name;
                }
                // A dictionary that is not closed must not swallow the page.
                Some(Token::Keyword(b"BDC" | b"DP" | b"BT" | b"Tj" | b"TJ")) | None => {
                    *lexer = before;
                    break;
                }
                Some(Token::Integer(id)) if key == b"MCID" => properties.id = id.try_into().ok(),
                Some(value) if key == b"ActualText" => {
                    properties.actual_text = value.string(buffer).map(Rc::from);
                    key = b"";
                }
                Some(_) => {}
            }
            limits::NESTING.check(depth)?;
        }
        Ok(properties)
    }
}

impl PageResources<'_> {
    pub fn load_properties(&mut self, list: &Resolved) -> Result<Properties> {
        let (reader, document) = (self.reader, self.reader.document);
        let Some(dict) = list.dict() else { return Ok(Properties::default()) };
        let actual_text = document.get(dict, b"ActualText")?;
        let actual_text = actual_text.as_ref().and_then(|text| text.as_string());
        self.allowance.take(actual_text.map_or(0, <[u8]>::len))?;
        Ok(Properties {
            is_off: reader.hides(list)?,
            is_watermark: has_name(document, dict, b"Subtype", b"Watermark")?,
            actual_text: actual_text.map(Rc::from),
            id: document.number(dict, b"MCID")?.map(|id| id as u32),
        })
    }
}
