//! Looks up what operators name, and remembers it for the rest of the page.

use std::rc::Rc;
use std::sync::Arc;

use lopdf::{Object, ObjectId};
use rustc_hash::FxHashMap;

use super::PageReader;
use super::lookup::get_in;
use super::marked::Properties;
use super::state::State;
use super::xobject::XObject;
use crate::budget::Allowance;
use crate::font::{Font, Salvaged};
use crate::pdf::lexer::unescape_name;
use crate::pdf::{PageObject, Resolved, unless_damaged};
use crate::{Error, ErrorCode, Result};

/// What remembering one resource costs, roughly, besides its name.
const ENTRY_BYTES: usize = 256;

pub(super) struct Resources<'p> {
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
    process_spaces: Named<bool>,
    picture_patterns: Named<bool>,
    properties: Named<Properties>,
    xobjects: Named<Rc<XObject>>,
}

/// The entries of a graphics state parameter dictionary that bear on what a reader sees.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Parameters {
    fill_alpha: Option<f32>,
    stroke_alpha: Option<f32>,
    line_width: Option<f32>,
    blends: Option<bool>,
    soft_mask: Option<bool>,
    overprints: Option<bool>,
    font: Option<(FontId, f64)>,
}

impl Parameters {
    pub fn apply_to(self, state: &mut State) {
        let State { fill, stroke, line_width, effects, text, .. } = state;
        fill.alpha = self.fill_alpha.unwrap_or(fill.alpha);
        stroke.alpha = self.stroke_alpha.unwrap_or(stroke.alpha);
        *line_width = self.line_width.unwrap_or(*line_width);
        effects.blends = self.blends.unwrap_or(effects.blends);
        effects.soft_mask = self.soft_mask.unwrap_or(effects.soft_mask);
        effects.overprints = self.overprints.unwrap_or(effects.overprints);
        if let Some((font, size)) = self.font {
            (text.font, text.size) = (Some(font), size);
        }
    }
}

impl<'p> Resources<'p> {
    pub fn new(reader: &'p PageReader, page: &PageObject, allowance: &'p Allowance) -> Self {
        Self {
            reader,
            allowance,
            scopes: vec![Scope { holder: page.resources.clone(), ..Scope::default() }],
            active: vec![ScopeId(0)],
            fonts: Vec::new(),
            missing_font: None,
            xobjects: FxHashMap::default(),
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
        let font = self.look_up(b"Font", name, |scope| &mut scope.fonts, Self::load_font);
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

    fn load_font(&mut self, dict: &Resolved) -> Result<FontId> {
        match self.reader.fonts.load(self.reader.document, dict, self.allowance) {
            Ok(font) => Ok(self.add_font(font)),
            Err(error) => self.stand_in(error),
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

    pub fn parameters(&mut self, name: &[u8]) -> Result<Parameters> {
        let found = self.look_up(b"ExtGState", name, |scope| &mut scope.parameters, Self::load_parameters);
        // Unknown parameters might be any effect.
        Ok(unless_damaged(found)?.flatten().unwrap_or(Parameters { blends: Some(true), ..Parameters::default() }))
    }

    fn load_parameters(&mut self, object: &Resolved) -> Result<Parameters> {
        let document = self.reader.document;
        let mut parameters = Parameters::default();
        for (key, value) in object.dict().into_iter().flatten() {
            let number = || Ok::<_, Error>(document.resolve(value)?.as_float().ok());
            let is_other_than = |names: &[&[u8]]| {
                Ok::<_, Error>(Some(!document.resolve(value)?.as_name().is_ok_and(|name| names.contains(&name))))
            };
            match key.as_slice() {
                b"ca" => parameters.fill_alpha = number()?,
                b"CA" => parameters.stroke_alpha = number()?,
                b"LW" => parameters.line_width = number()?.map(f32::abs),
                b"BM" => parameters.blends = is_other_than(&[b"Normal", b"Compatible"])?,
                b"SMask" => parameters.soft_mask = is_other_than(&[b"None"])?,
                b"op" => parameters.overprints = value.as_bool().ok(),
                b"OP" => parameters.overprints = parameters.overprints.or(value.as_bool().ok()),
                b"Font" => {
                    if let Ok([font, size]) = document.resolve(value)?.as_array().map(Vec::as_slice) {
                        let size = document.resolve(size)?.as_float().unwrap_or(1.0);
                        parameters.font = Some((self.load_font(&document.resolve(font)?)?, size.into()));
                    }
                }
                _ => {}
            }
        }
        Ok(parameters)
    }

    /// Whether the colour space is grey, RGB or CMYK.
    pub fn is_process_space(&mut self, name: &[u8]) -> Result<bool> {
        if is_process_family(name) {
            return Ok(true);
        }
        let load = |resources: &mut Self, space: &Resolved| {
            let family = space.as_array().ok().and_then(|array| array.first()).unwrap_or(space);
            Ok(resources.reader.document.resolve(family)?.as_name().is_ok_and(is_process_family))
        };
        let found = self.look_up(b"ColorSpace", name, |scope| &mut scope.process_spaces, load);
        Ok(unless_damaged(found)?.flatten().unwrap_or(false))
    }

    /// Whether the pattern is one that paints forms or images, as some producers place a scan.
    pub fn is_picture_pattern(&mut self, name: &[u8]) -> Result<bool> {
        let load = |resources: &mut Self, pattern: &Resolved| {
            let own = get_in(resources.reader.document, Some(pattern), b"Resources")?;
            let xobjects = get_in(resources.reader.document, own.as_ref(), b"XObject")?;
            Ok(xobjects.as_ref().and_then(Resolved::dict).is_some_and(|dict| !dict.is_empty()))
        };
        let found = self.look_up(b"Pattern", name, |scope| &mut scope.picture_patterns, load);
        Ok(unless_damaged(found)?.flatten().unwrap_or(false))
    }

    pub fn xobject(&mut self, name: &[u8]) -> Result<Option<Rc<XObject>>> {
        self.look_up(b"XObject", name, |scope| &mut scope.xobjects, Self::load_xobject)
    }

    pub fn properties(&mut self, name: &[u8]) -> Result<Properties> {
        let found = self.look_up(b"Properties", name, |scope| &mut scope.properties, Self::load_properties);
        Ok(unless_damaged(found)?.flatten().unwrap_or_default())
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
        let innermost = self.innermost();
        if let Some(known) = cache(&mut self.scopes[innermost]).get(name) {
            return Ok(Some(known.clone()));
        }
        let mut found = None;
        self.find(category, name, &mut |resources, object| {
            resources.allowance.take(ENTRY_BYTES + name.len())?;
            let value = found.insert(load(resources, object)?);
            cache(&mut resources.scopes[innermost]).insert(name.into(), value.clone());
            Ok(())
        })?;
        Ok(found)
    }

    /// Calls `visit` with the resource, if there is one. A form may use the resources of its callers.
    fn find(
        &mut self,
        category: &[u8],
        name: &[u8],
        visit: &mut dyn FnMut(&mut Self, &Resolved) -> Result<()>,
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
            if let Some(object) = get_in(document, entries.as_ref(), &name)? {
                return visit(self, &object);
            }
        }
        Ok(())
    }
}

fn is_process_family(name: &[u8]) -> bool {
    matches!(name, b"DeviceGray" | b"DeviceRGB" | b"DeviceCMYK" | b"CalGray" | b"CalRGB" | b"ICCBased")
}
