//! The values of form fields.

use super::boxes::{CORE, page_box};
use super::canvas::{Checkpoint, Presence};
use super::color::Rgb;
use super::interpreter::Interpreter;
use super::lookup::get_in;
use super::typeset::TextBox;
use super::unmapped::is_unknown;
use crate::geometry::Rect;
use crate::pdf::{Dictionary, Document, Resolved, items};
use crate::{Result, limits};

const MULTILINE: u32 = 1 << 12;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
const COMBO: u32 = 1 << 17;
const COMB: u32 = 1 << 24;

/// A widget, with the fields that it inherits from and the form's defaults.
struct FormField<'a> {
    document: &'a Document,
    widget: &'a Dictionary,
    /// Nearest first.
    ancestors: Vec<Resolved<'a>>,
}

impl<'a> FormField<'a> {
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
        Ok(self.get(key)?.and_then(|value| value.as_integer()).map(|value| value as f64))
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
        let state = state.as_ref().and_then(|state| state.as_name_or_string()).unwrap_or_default();
        // The buttons of a group share its value, which names the state of one of them.
        let is_own = states.as_ref().and_then(|states| states.as_dict()).is_none_or(|states| states.has(state));
        Ok(is_own && !matches!(state, b"" | b"Off"))
    }

    fn text_box(&self, rect: Rect, is_multiline: bool) -> Result<TextBox> {
        let characteristics = self.document.get(self.widget, b"MK")?;
        let rotation = get_in(self.document, characteristics.as_ref(), b"R")?.and_then(|angle| angle.as_float());
        Ok(TextBox {
            rotation: rotation.unwrap_or(0.0).into(),
            is_multiline,
            ..TextBox::new(rect, self.get(b"DA")?.as_deref(), self.number(b"Q")?)
        })
    }
}

impl Interpreter<'_> {
    pub fn paint_field(&mut self, widget: &Dictionary, rect: Rect) -> Result<()> {
        let field = FormField::new(self.document, widget)?;
        let flags = field.number(b"Ff")?.unwrap_or(0.0) as u32;
        let kind = field.get(b"FT")?;
        let kind = kind.as_ref().and_then(|kind| kind.as_name()).unwrap_or_default();
        match kind {
            b"Btn" if flags & PUSH_BUTTON == 0 => match self.is_off {
                true => Ok(()),
                false => self.paint_checkbox(field.is_checked()?, rect),
            },
            b"Tx" if flags & PASSWORD != 0 => Ok(()),
            b"Btn" | b"Sig" => self.paint_appearance(widget, rect).map(drop),
            _ => self.paint_value(&field, kind, flags, rect),
        }
    }

    /// The appearance counts, since it is what the reader sees. The stored value takes its place only where a viewer
    /// would draw that anew, or where the two agree and the value is easier to read.
    fn paint_value(&mut self, field: &FormField, kind: &[u8], flags: u32, rect: Rect) -> Result<()> {
        let value = self.value_of(field)?;
        let start = self.canvas.checkpoint();
        self.paint_appearance(field.widget, rect)?;
        let shown: String = self.canvas.glyphs[start.glyphs..].iter().map(|glyph| glyph.character).collect();
        let is_list = kind == b"Ch" && flags & COMBO == 0;
        let agrees = match is_list {
            true => {
                let options = unspaced(&shown);
                self.count_operators(options.len() * value.lines().count() / 32)?;
                value.lines().all(|choice| options.contains(&unspaced(choice)))
            }
            false => is_formatting_of(&shown, &value),
        };
        let is_redrawn =
            !kind.is_empty() && field.get(b"NeedAppearances")?.is_some_and(|flag| flag.as_bool().unwrap_or(false));
        let is_illegible = shown.chars().any(is_unknown);
        let mut text_box = field.text_box(rect, is_list || flags & MULTILINE != 0)?;
        let look = self.only_look_since(start);
        let text = if is_redrawn && !agrees || shown.trim().is_empty() {
            if is_redrawn {
                self.canvas.forget_graphics_since(start);
            }
            self.paint_field_background(field, rect)?;
            &value
        } else if is_illegible && !value.trim().is_empty() || is_list && agrees {
            // A list box shows the options that are not chosen too, and in other colours.
            (text_box.color, text_box.is_unseen) = look.unwrap_or((None, false));
            &value
        } else if let Some(look) = look.filter(|_| flags & COMB != 0 || agrees && self.is_cut_off(start)) {
            // A comb takes its text apart.
            (text_box.color, text_box.is_unseen) = look;
            if unspaced(&shown) == unspaced(&value) { &value } else { &shown }
        } else {
            return Ok(());
        };
        self.canvas.forget_text_since(start);
        self.typeset(text, text_box)
    }

    fn paint_field_background(&mut self, field: &FormField, rect: Rect) -> Result<()> {
        let characteristics = self.document.get(field.widget, b"MK")?;
        let characteristics = characteristics.as_ref().and_then(Resolved::dict);
        characteristics.map_or(Ok(()), |dict| self.paint_background(dict, b"BG", rect))
    }

    /// The colour of the text painted since `start` and whether it is unseen, if these are the same throughout.
    fn only_look_since(&self, start: Checkpoint) -> Option<(Option<Rgb>, bool)> {
        let spans = self.canvas.spans[start.spans..].iter();
        let mut looks = spans.map(|span| (span.paint.color, span.paint.presence != Presence::Painted));
        looks.next().filter(|first| looks.all(|look| look == *first))
    }

    /// Whether the edge of the field hides some of the text painted since `start`.
    fn is_cut_off(&self, start: Checkpoint) -> bool {
        self.canvas.spans[start.spans..].iter().any(|span| {
            let mut glyphs = self.canvas.glyphs_of(&span.run).iter().filter(|glyph| glyph.character != ' ');
            glyphs.any(|glyph| !page_box(&span.run, (glyph.left, glyph.right), CORE).meets(span.paint.clip))
        })
    }

    /// The field's value as it is displayed, with one line for each choice.
    fn value_of(&mut self, field: &FormField) -> Result<String> {
        let value = field.get(b"V")?;
        let choices = match &value {
            Some(Resolved::Indirect(_, object)) if object.as_stream().is_some() => {
                let mut text = Vec::new();
                value.iter().try_for_each(|stream| self.document.decode(stream, &mut text, self.allowance))?;
                return self.decode_text(&text);
            }
            Some(single) if single.as_array().is_none() => std::slice::from_ref(&**single),
            _ => items(value.as_deref()),
        };
        let options = field.get(b"Opt")?;
        let mut lines = String::new();
        for choice in choices {
            self.count_operators(items(options.as_deref()).len() + 1)?;
            let choice = self.document.resolve(choice)?;
            let mut label = None;
            for option in items(options.as_deref()) {
                if let Some([exported, displayed]) = self.document.resolve(option)?.as_array()
                    && self.document.resolve(exported)?.as_string() == choice.as_string()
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

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Whether `shown` is `value` with at most its spacing, currency sign, separators and trailing zeros changed.
fn is_formatting_of(shown: &str, value: &str) -> bool {
    let digits = shown.replace('(', "-").replace(|character| !matches!(character, '0'..='9' | '.' | '-'), "");
    unspaced(shown) == unspaced(value) || value.trim().parse::<f64>().is_ok_and(|number| digits.parse() == Ok(number))
}
