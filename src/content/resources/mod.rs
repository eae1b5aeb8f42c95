//! Looks up what operators name, and remembers it for the rest of the page.

mod color_space;
mod image;
mod parameters;
mod pattern;
mod properties;
mod soft_mask;
mod tint;
mod xobject;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use self::image::{Image, UNIT_SQUARE, first_pixel_paints};
use self::parameters::Parameters;
pub(super) use self::pattern::Pattern;
pub(super) use self::properties::Properties;
pub(super) use self::soft_mask::SoftMask;
pub(super) use self::xobject::{Form, FormContent, XObject, XObjectKind};
use super::color::{Palette, PatternId, Space};
use super::lookup::get_in;
use super::reader::PageReader;
use crate::budget::Allowance;
use crate::font::{Font, Salvaged};
use crate::pdf::lexer::unescape_name;
use crate::pdf::{Object, ObjectId, PageObject, Resolved};
use crate::{Error, ErrorCode, Result};

/// What remembering one resource costs, roughly, besides its name.
const ENTRY_BYTES: usize = 256;

pub(super) struct PageResources<'p> {
    pub reader: &'p PageReader<'p>,
    pub allowance: &'p Allowance,
    /// The page's scope, then one for each form that has resources of its own.
    scopes: Vec<Scope>,
    /// The scope of the page and those of the running forms, innermost last.
    active: Vec<ScopeId>,
    fonts: Vec<Salvaged<Arc<Font>>>,
    missing_font: Option<FontId>,
    /// Forms and images by object number, so that each is read once under whatever name.
    pub xobjects: FxHashMap<ObjectId, Rc<XObject>>,
    /// How much the content of those forms takes.
    pub held_bytes: usize,
    pub palettes: Vec<Palette>,
    patterns: Vec<Rc<Pattern>>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct FontId(u32);

#[derive(Debug, Clone, Copy)]
pub(super) struct ScopeId(usize);

type Named<T> = FxHashMap<Box<[u8]>, T>;

/// One resource dictionary, and what has been found in it.
#[derive(Default)]
struct Scope {
    /// The dictionary, a reference to it, or the form that has it.
    holder: Option<Arc<Object>>,
    fonts: Named<FontId>,
    parameters: Named<Parameters>,
    spaces: Named<Space>,
    patterns: Named<Option<PatternId>>,
    properties: Named<Properties>,
    xobjects: Named<Rc<XObject>>,
}

impl<'p> PageResources<'p> {
    pub fn new(reader: &'p PageReader, page: &PageObject, allowance: &'p Allowance) -> Self {
        Self {
            reader,
            allowance,
            scopes: vec![Scope { holder: page.resources.clone(), ..Scope::default() }],
            active: vec![ScopeId(0)],
            fonts: Vec::new(),
            missing_font: None,
            xobjects: FxHashMap::default(),
            held_bytes: 0,
            palettes: Vec::new(),
            patterns: Vec::new(),
        }
    }

    /// A scope for the resources of `form`.
    pub fn add_scope(&mut self, form: Arc<Object>) -> Result<ScopeId> {
        self.allowance.take(2 * size_of::<Scope>())?;
        self.scopes.push(Scope { holder: Some(form), ..Scope::default() });
        Ok(ScopeId(self.scopes.len() - 1))
    }

    pub fn enter(&mut self, scope: ScopeId) {
        self.active.push(scope);
    }

    pub fn leave(&mut self) {
        self.active.pop();
    }

    fn innermost(&self) -> usize {
        self.active.last().map_or(0, |scope| scope.0)
    }

    /// How many forms are running.
    pub fn depth(&self) -> usize {
        self.active.len() - 1
    }

    /// The font, and why its text is partly a guess, if it is.
    #[inline(always)]
    pub fn font(&self, id: FontId) -> (&Font, Option<&Error>) {
        let (font, loss) = self.fonts[id.0 as usize].parts();
        (font, loss)
    }

    pub fn font_named(&mut self, name: &[u8]) -> Result<FontId> {
        let font = self.look_up_entry(b"Font", name, |scope| &mut scope.fonts, Self::load_font);
        match font {
            Ok(Some(font)) => Ok(font),
            Ok(None) => Ok(self.missing_font()),
            Err(error) => {
                // Remembered, since to fail again may take as long as it did now.
                let (font, innermost) = (self.stand_in(error)?, self.innermost());
                self.scopes[innermost].fonts.insert(name.into(), font);
                Ok(font)
            }
        }
    }

    /// The stand-in for a font that is not there.
    pub fn missing_font(&mut self) -> FontId {
        let id = self.missing_font.unwrap_or_else(|| {
            let fault = ErrorCode::CorruptPdf.because("a font is missing, so its text is a guess");
            self.add_font(Font::substitute(fault))
        });
        *self.missing_font.insert(id)
    }

    pub fn load_font(&mut self, entry: &Object) -> Result<Option<FontId>> {
        match self.reader.fonts.load(self.reader.document, entry, self.allowance) {
            Ok(font) => Ok(font.map(|font| self.add_font(font))),
            Err(error) => self.stand_in(error).map(Some),
        }
    }

    /// A stand-in for a font that cannot be read because of `error`.
    fn stand_in(&mut self, error: Error) -> Result<FontId> {
        if !error.is_local_to_page() {
            return Err(error);
        }
        self.allowance.take(ENTRY_BYTES)?;
        Ok(self.add_font(Font::substitute(error)))
    }

    fn add_font(&mut self, font: Salvaged<Arc<Font>>) -> FontId {
        self.fonts.push(font);
        FontId(self.fonts.len() as u32 - 1)
    }

    pub fn parameters(&mut self, name: &[u8]) -> Result<Option<Parameters>> {
        self.look_up(b"ExtGState", name, |scope| &mut scope.parameters, Self::load_parameters)
    }

    pub fn space(&mut self, name: &[u8]) -> Result<Option<Space>> {
        match Space::named(name) {
            None => self.look_up(b"ColorSpace", name, |scope| &mut scope.spaces, Self::load_space),
            device => Ok(device),
        }
    }

    /// The pattern, if it paints text or a picture.
    pub fn pattern(&mut self, name: &[u8]) -> Result<Option<PatternId>> {
        Ok(self.look_up(b"Pattern", name, |scope| &mut scope.patterns, Self::load_pattern)?.flatten())
    }

    pub fn add_pattern(&mut self, pattern: Pattern) -> PatternId {
        self.patterns.push(Rc::new(pattern));
        PatternId(self.patterns.len() as u32 - 1)
    }

    pub fn pattern_by_id(&self, id: PatternId) -> Rc<Pattern> {
        self.patterns[id.0 as usize].clone()
    }

    pub fn xobject(&mut self, name: &[u8]) -> Result<Option<Rc<XObject>>> {
        self.look_up(b"XObject", name, |scope| &mut scope.xobjects, Self::load_xobject)
    }

    pub fn properties(&mut self, name: &[u8]) -> Result<Option<Properties>> {
        self.look_up(b"Properties", name, |scope| &mut scope.properties, Self::load_properties)
    }

    /// What `load` makes of the resource `name`, from `cache` if it has been made before.
    #[inline(always)]
    fn look_up<T: Clone>(
        &mut self,
        category: &[u8],
        name: &[u8],
        cache: impl Fn(&mut Scope) -> &mut Named<T>,
        load: impl Fn(&mut Self, &Resolved) -> Result<T>,
    ) -> Result<Option<T>> {
        self.look_up_entry(category, name, cache, |resources, entry| {
            let object = resources.reader.document.resolve(entry)?;
            (!object.is_null()).then(|| load(resources, &object)).transpose()
        })
    }

    /// The same, for a `load` that follows references itself, and gives nothing for one that leads nowhere.
    #[inline(always)]
    fn look_up_entry<T: Clone>(
        &mut self,
        category: &[u8],
        name: &[u8],
        cache: impl Fn(&mut Scope) -> &mut Named<T>,
        load: impl Fn(&mut Self, &Object) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let innermost = self.innermost();
        if let Some(known) = cache(&mut self.scopes[innermost]).get(name) {
            return Ok(Some(known.clone()));
        }
        let mut found = None;
        self.find(category, name, &mut |resources, entry| {
            found = load(resources, entry)?;
            Ok(found.is_some())
        })?;
        if let Some(value) = &found {
            self.allowance.take(ENTRY_BYTES + name.len())?;
            cache(&mut self.scopes[innermost]).insert(name.into(), value.clone());
        }
        Ok(found)
    }

    /// Calls `visit` with each entry of that name until it returns true. A form may use the resources of its callers.
    fn find(
        &mut self,
        category: &[u8],
        name: &[u8],
        visit: &mut dyn FnMut(&mut Self, &Object) -> Result<bool>,
    ) -> Result<()> {
        let document = self.reader.document;
        let name = unescape_name(name);
        for level in (0..self.active.len()).rev() {
            let Some(holder) = self.scopes[self.active[level].0].holder.clone() else { continue };
            let resources = match &*holder {
                Object::Stream(form) => document.get(&form.dict, b"Resources")?,
                direct_or_reference => Some(document.resolve(direct_or_reference)?),
            };
            let entries = get_in(document, resources.as_ref(), category)?;
            if let Some(entry) = entries.as_ref().and_then(Resolved::dict).and_then(|entries| entries.get(&name))
                && visit(self, entry)?
            {
                break;
            }
        }
        Ok(())
    }
}
