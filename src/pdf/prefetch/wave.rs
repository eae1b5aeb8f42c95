//! Which objects a page's text depends on.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::pdf::lexer::{Lexer, Token, unescape_name};
use crate::pdf::{Dictionary, Object};

/// A list of more fonts or XObjects than this is probably the whole document's, of which a page uses a few.
const LONGEST_OWN_LIST: usize = 32;

/// What an object is to the page that leads to it, which says which of its references are worth following.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ObjectRole {
    /// Needed with all that it refers to.
    Whole,
    /// Needed, but not what it refers to.
    Alone,
    Page,
    Content,
    Resources,
    /// A dictionary of fonts by name.
    Fonts,
    Font {
        needs_program: bool,
    },
    XObjects,
    XObject,
    /// A dictionary of objects that are needed [`ObjectRole::Alone`].
    Named,
    ColorSpaces,
    /// A colour space or a part of one. The data of a profile is not needed.
    ColorSpace,
    GraphicsStates,
    /// A graphics state, or its soft mask.
    GraphicsState,
    Annotation,
    Appearances,
}

impl ObjectRole {
    /// The role of the value of `key` in `dict`, if that is needed.
    fn of_entry(self, dict: &Dictionary, key: &[u8]) -> Option<Self> {
        Some(match (self, key) {
            (Self::XObject, _) if dict.has_name(b"Subtype", b"Image") => return None,
            (Self::Whole, _) | (_, b"Length" | b"Filter" | b"DecodeParms") => Self::Whole,
            (Self::Page, b"Contents") => Self::Content,
            (Self::Page, b"Annots") | (Self::Annotation, b"Parent") => Self::Annotation,
            (Self::XObject, b"Resources") => Self::Resources,
            (Self::XObject, b"BBox" | b"Matrix" | b"Group" | b"OC") => Self::Alone,
            (Self::Resources, b"Font") => Self::Fonts,
            (Self::Resources, b"XObject" | b"Pattern") => Self::XObjects,
            (Self::Resources, b"Properties") => Self::Named,
            (Self::Resources, b"ColorSpace") => Self::ColorSpaces,
            (Self::Resources, b"ExtGState") => Self::GraphicsStates,
            (Self::ColorSpaces, _) => Self::ColorSpace,
            (Self::GraphicsStates, _) | (Self::GraphicsState, b"SMask") => Self::GraphicsState,
            (Self::GraphicsState, b"G") => Self::XObject,
            (Self::Named, _) | (Self::Annotation, b"V" | b"Rect" | b"OC" | b"MK" | b"Opt") => Self::Alone,
            (Self::Annotation, b"A") if dict.has_name(b"Subtype", b"Link") => Self::Alone,
            (Self::Fonts, _) => Self::Font { needs_program: true },
            (Self::XObjects, _) => Self::XObject,
            (Self::Font { needs_program }, b"DescendantFonts" | b"FontDescriptor") => {
                let is_mapped = dict.has(b"ToUnicode") || dict.has(b"Encoding") && !dict.has(b"DescendantFonts");
                Self::Font { needs_program: needs_program && !is_mapped }
            }
            (Self::Font { needs_program: true }, b"FontFile" | b"FontFile2" | b"FontFile3" | b"CIDToGIDMap")
            | (Self::Font { .. }, b"Encoding" | b"ToUnicode" | b"Widths" | b"W" | b"W2" | b"CIDSystemInfo") => {
                Self::Whole
            }
            (Self::Annotation, b"AP") | (Self::Appearances, b"N") => Self::Appearances,
            (Self::Appearances, b"Resources") => Self::Resources,
            (Self::Appearances, _) if !dict.has(b"BBox") && !dict.has(b"N") => Self::XObject,
            _ => return None,
        })
    }
}

/// The objects that some pages are known to need so far.
#[derive(Default)]
pub(super) struct Wave {
    /// Those that have not been looked into.
    pub objects: Vec<(u32, ObjectRole)>,
    /// Content streams and forms that are at hand, and whose operators have not been read.
    pub operators: Vec<u32>,
    seen: FxHashSet<u32>,
    /// Resources by name that are needed only if some content names them.
    candidates: FxHashMap<Vec<u8>, FxHashMap<u32, ObjectRole>>,
}

impl Wave {
    pub fn add(&mut self, object: &Object, role: ObjectRole) {
        let dict = match object {
            Object::Reference((number, _)) if self.seen.insert(*number) => return self.objects.push((*number, role)),
            Object::Array(items) => return items.iter().for_each(|item| self.add(item, role)),
            Object::Dictionary(dict) => dict,
            Object::Stream(stream) => &stream.dict,
            _ => return,
        };
        let is_list = matches!(
            role,
            ObjectRole::Fonts
                | ObjectRole::XObjects
                | ObjectRole::Named
                | ObjectRole::ColorSpaces
                | ObjectRole::GraphicsStates
        );
        let is_shared = is_list && dict.len() > LONGEST_OWN_LIST;
        for (key, value) in dict {
            match (role.of_entry(dict, key), value) {
                (Some(role), Object::Reference((number, _))) if is_shared => {
                    self.candidates.entry(key.to_vec()).or_default().insert(*number, role);
                }
                (Some(role), _) => self.add(value, role),
                (None, _) => {}
            }
        }
    }

    pub fn has_candidates(&self) -> bool {
        !self.candidates.is_empty()
    }

    /// Adds the candidates that `content` names.
    pub fn add_used_by(&mut self, content: &[u8]) {
        for token in Lexer::new(content) {
            if let Token::Name(name) = token {
                for (number, role) in self.candidates.remove(&*unescape_name(name)).into_iter().flatten() {
                    self.add(&Object::Reference((number, 0)), role);
                }
            }
        }
    }
}
