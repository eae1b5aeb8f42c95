//! The values of form fields.

use lopdf::Dictionary;

use super::boxes::{CORE, page_box};
use super::canvas::Checkpoint;
use super::interpreter::Interpreter;
use super::lookup::{get_in, items};
use super::typeset::TextBox;
use super::unmapped::is_unknown;
use crate::geometry::Rect;
use crate::pdf::{Document, Resolved};
use crate::{Result, limits};

const MULTILINE: u32 = 1 << 12;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
const COMBO: u32 = 1 << 17;
const COMB: u32 = 1 << 24;

/// A widget, with the fields that it inherits from and the form's defaults.
struct Field<'a> {
    document: &'a Document,
    widget: &'a Dictionary,
    /// Nearest first.
    ancestors: Vec<Resolved<'a>>,
}

impl<'a> Field<'a> {
    fn new(document: &'a Document, widget: &'a Dictionary) -> Result<Self> {
        let mut ancestors = Vec::new();
        let mut parent = document.get(widget, b"Parent")?;
        while let Some(field) = parent.filter(|_| ancestors.len() < limits::NESTING.max) {
            parent = match get_in(document, Some(&field), b"Parent")? {
                Some(Resolved::Indirect(id, object)) => Some(Resolved::Indirect(id, object)),
                _ => None,
            };
            ancestors.push(field);
        }
        ancestors.extend(document.get(document.catalog(), b"AcroForm")?);
        Ok(Self { document, widget, ancestors })
    }

    fn get(&self, key: &[u8]) -> Result<Option<Resolved<'_>>> {
        let mut dicts = [self.widget].into_iter().chain(self.ancestors.iter().filter_map(Resolved::dict));
        dicts.find_map(|dict| self.document.get(dict, key).transpose()).transpose()
    }

    fn number(&self, key: &[u8]) -> Result<Option<f64>> {
        Ok(self.get(key)?.and_then(|value| value.as_i64().ok()).map(|value| value as f64))
    }

    /// Whether this checkbox or radio button is on.
    fn is_checked(&self) -> Result<bool> {
        let document = self.document;
        let appearances = document.get(self.widget, b"AP")?;
        let states = get_in(document, appearances.as_ref(), b"N")?;
        let state = match document.get(self.widget, b"AS")? {
            Some(state) => Some(state),
            None => self.get(b"V")?,
        };
        let state = state.as_ref().and_then(|state| state.as_name().or(state.as_str()).ok()).unwrap_or_default();
        // The buttons of a group share its value, which names the state of one of them.
        let is_own = states.as_ref().and_then(|states| states.as_dict().ok()).is_none_or(|states| states.has(state));
        Ok(is_own && !matches!(state, b"" | b"Off"))
    }

    fn text_box(&self, rect: Rect, is_multiline: bool) -> Result<TextBox> {
        let characteristics = self.document.get(self.widget, b"MK")?;
        let rotation = get_in(self.document, characteristics.as_ref(), b"R")?.and_then(|angle| angle.as_float().ok());
        Ok(TextBox {
            rotation: rotation.unwrap_or(0.0).into(),
            is_multiline,
            ..TextBox::new(rect, self.get(b"DA")?.as_deref(), self.number(b"Q")?)
        })
    }
}

impl Interpreter<'_> {
    pub fn paint_field(&mut self, widget: &Dictionary, rect: Rect) -> Result<()> {
        let field = Field::new(self.document, widget)?;
        let flags = field.number(b"Ff")?.unwrap_or(0.0) as u32;
        let kind = field.get(b"FT")?;
        let kind = kind.as_ref().and_then(|kind| kind.as_name().ok()).unwrap_or_default();
        match kind {
            b"Btn" if flags & PUSH_BUTTON == 0 => match self.is_off {
                true => Ok(()),
                false => self.paint_checkbox(field.is_checked()?, rect),
            },
            b"Tx" if flags & PASSWORD != 0 => Ok(()),
            b"Btn" | b"Sig" => self.paint_appearance(widget, rect).map(drop),
            _ => {
                let value = self.value_of(&field)?;
                let is_blank = value.trim().is_empty();
                // A list box shows the options that are not chosen too, and a comb takes its value apart.
                let is_list = kind == b"Ch" && flags & COMBO == 0;
                if !is_list && (flags & COMB == 0 || is_blank) {
                    let start = self.canvas.checkpoint();
                    self.paint_appearance(widget, rect)?;
                    let may_be_stale =
                        field.get(b"NeedAppearances")?.is_some_and(|flag| flag.as_bool().unwrap_or(false));
                    if is_blank || self.shows_whole_value(start, may_be_stale.then_some(&value)) {
                        return Ok(());
                    }
                    self.canvas.forget_text_since(start);
                }
                self.typeset(&value, field.text_box(rect, is_list || flags & MULTILINE != 0)?)
            }
        }
    }

    /// Whether the text painted since `start` is legible and not cut off, and agrees with `value`.
    /// It is preferred to the value itself, since it is formatted as the reader sees it.
    fn shows_whole_value(&self, start: Checkpoint, value: Option<&str>) -> bool {
        let shown = || self.canvas.glyphs[start.glyphs..].iter().map(|glyph| glyph.character);
        let is_cut_off = self.canvas.spans[start.spans..].iter().any(|span| {
            let mut glyphs = self.canvas.glyphs_of(&span.run).iter().filter(|glyph| glyph.character != ' ');
            glyphs.any(|glyph| !page_box(&span.run, (glyph.left, glyph.right), CORE).meets(span.paint.clip))
        });
        let is_legible = shown().any(|character| character != ' ') && shown().all(|character| !is_unknown(character));
        is_legible && !is_cut_off && value.is_none_or(|value| is_formatting_of(&shown().collect::<String>(), value))
    }

    /// The field's value as it is displayed, with one line for each choice.
    fn value_of(&mut self, field: &Field) -> Result<String> {
        let value = field.get(b"V")?;
        let choices = match &value {
            Some(Resolved::Indirect(_, object)) if object.as_stream().is_ok() => {
                let mut text = Vec::new();
                value.iter().try_for_each(|stream| self.document.decode(stream, &mut text, self.allowance))?;
                return self.decode_text(&text);
            }
            Some(single) if single.as_array().is_err() => std::slice::from_ref(&**single),
            _ => items(&value),
        };
        let options = field.get(b"Opt")?;
        let mut lines = String::new();
        for choice in choices {
            self.count_operators(items(&options).len() + 1)?;
            let choice = self.document.resolve(choice)?;
            let mut label = None;
            for option in items(&options) {
                if let Ok([exported, displayed]) = self.document.resolve(option)?.as_array().map(Vec::as_slice)
                    && self.document.resolve(exported)?.as_str().ok() == choice.as_str().ok()
                {
                    label = Some(self.text_of(&*self.document.resolve(displayed)?)?);
                    break;
                }
            }
            lines += &label.map_or_else(|| self.text_of(&choice), Ok)?;
            lines.push('\n');
            limits::GLYPHS.check(lines.len() / char::MAX.len_utf8())?;
        }
        Ok(lines)
    }
}

/// Whether `shown` is `value` with at most its spacing, currency sign, separators and trailing zeros changed.
fn is_formatting_of(shown: &str, value: &str) -> bool {
    let digits = shown.replace('(', "-").replace(|character| !matches!(character, '0'..='9' | '.' | '-'), "");
    shown.split_whitespace().flat_map(str::chars).eq(value.split_whitespace().flat_map(str::chars))
        || value.trim().parse::<f64>().is_ok_and(|number| digits.parse() == Ok(number))
}
