//! Optional content: which layers are off when the document is opened.

use rustc_hash::FxHashMap;

use super::lookup::{get_in, has_name};
use crate::pdf::{Dictionary, Document, Object, ObjectId, Resolved, items};
use crate::{Result, limits};

/// The state of each layer in the default configuration.
#[derive(Default)]
pub(super) struct Layers {
    is_on: FxHashMap<ObjectId, bool>,
}

impl Layers {
    pub fn read(document: &Document) -> Result<Self> {
        let mut layers = Self::default();
        let properties = document.get(document.catalog(), b"OCProperties")?;
        let configuration = get_in(document, properties.as_ref(), b"D")?;
        let Some(configuration) = configuration.as_ref().and_then(Resolved::dict) else { return Ok(layers) };
        let mut switch = |groups: Option<Resolved>, is_on| {
            layers
                .is_on
                .extend(items(groups.as_deref()).iter().filter_map(|group| Some((group.as_reference()?, is_on))));
        };
        if has_name(document, configuration, b"BaseState", b"OFF")? {
            switch(get_in(document, properties.as_ref(), b"OCGs")?, false);
        }
        switch(document.get(configuration, b"ON")?, true);
        switch(document.get(configuration, b"OFF")?, false);
        for application in items(document.get(configuration, b"AS")?.as_deref()).iter().take(limits::NESTING.max) {
            if let Some(application) = document.resolve(application)?.dict()
                && has_name(document, application, b"Event", b"View")?
            {
                layers.apply_usage(document, application)?;
            }
        }
        Ok(layers)
    }

    /// Switches the groups that `application` leaves to their own word on whether they are for viewing.
    fn apply_usage(&mut self, document: &Document, application: &Dictionary) -> Result<()> {
        for group in items(document.get(application, b"OCGs")?.as_deref()) {
            let group = document.resolve(group)?;
            let usage = get_in(document, Some(&group), b"Usage")?;
            let view = get_in(document, usage.as_ref(), b"View")?;
            if let (Some(id), Some(state)) = (group.id(), get_in(document, view.as_ref(), b"ViewState")?) {
                self.is_on.insert(id, state.as_name() != Some(b"OFF"));
            }
        }
        Ok(())
    }

    /// Whether content is off that belongs to `owner`, a group or a membership dictionary.
    pub fn hides(&self, document: &Document, owner: &Resolved) -> Result<bool> {
        let Some(dict) = owner.dict() else { return Ok(false) };
        if let Some(expression) = document.get(dict, b"VE")? {
            return Ok(self.evaluate(document, &expression, &mut limits::NESTING.max.clone())? == Some(false));
        }
        let Some(groups) = document.get(dict, b"OCGs")? else { return Ok(!self.is_on(owner.id())) };
        let states: Vec<bool> = match groups.as_array() {
            Some(groups) => {
                groups.iter().filter_map(|group| group.as_reference()).map(|id| self.is_on(Some(id))).collect()
            }
            None => vec![self.is_on(groups.id())],
        };
        let (any_on, any_off) = (states.contains(&true), states.contains(&false));
        Ok(match document.get(dict, b"P")?.as_deref().and_then(|policy| policy.as_name()) {
            _ if states.is_empty() => false,
            Some(b"AllOn") => any_off,
            Some(b"AnyOff") => !any_off,
            Some(b"AllOff") => any_on,
            _ => !any_on,
        })
    }

    fn is_on(&self, group: Option<ObjectId>) -> bool {
        group.and_then(|id| self.is_on.get(&id)).is_none_or(|&is_on| is_on)
    }

    /// The value of a visibility expression, unless it is malformed or has more than `terms` terms.
    fn evaluate(&self, document: &Document, expression: &Resolved, terms: &mut usize) -> Result<Option<bool>> {
        let Some([Object::Name(operator), operands @ ..]) = expression.as_array() else {
            return Ok(expression.dict().map(|_| self.is_on(expression.id())));
        };
        let (mut any, mut all) = (false, true);
        for operand in operands {
            let Some(left) = terms.checked_sub(1) else { return Ok(None) };
            *terms = left;
            let Some(value) = self.evaluate(document, &document.resolve(operand)?, terms)? else { return Ok(None) };
            (any, all) = (any | value, all & value);
        }
        Ok(match operator.as_slice() {
            b"And" => Some(all),
            b"Or" => Some(any),
            b"Not" => Some(!any),
            _ => None,
        })
    }
}
