//! The link annotations of a page that lead out of the document.

use std::sync::Arc;

use super::lookup::{get_in, has_name, rectangle};
use super::reader::PageReader;
use crate::Result;
use crate::budget::Allowance;
use crate::geometry::Rect;
use crate::pdf::Object;
use crate::pdf::{PageObject, items, text_string, unless_damaged};

/// An index has a few hundred links on a page, and matching them to words takes time.
const MOST_ANNOTATIONS: usize = 1024;
/// Browsers refuse much longer addresses.
const LONGEST_TARGET: usize = 2048;
/// Other schemes, such as `javascript` and `file`, can do harm where Markdown is rendered.
const SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];

/// An area of the page that leads to an address.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// In page space.
    pub rect: Rect,
    /// An `http`, `https` or `mailto` address.
    pub target: Arc<str>,
}

impl PageReader<'_> {
    /// The links of `page`. Those that are damaged are left out.
    pub fn links(&self, page: &PageObject, allowance: &Allowance) -> Result<Vec<Link>> {
        let Some(dict) = page.dict.as_dict() else { return Ok(Vec::new()) };
        let annotations = unless_damaged(self.document.get(dict, b"Annots"))?.flatten();
        let mut links = Vec::new();
        for annotation in items(annotations.as_deref()).iter().take(MOST_ANNOTATIONS) {
            if let Some(link) = unless_damaged(self.link(annotation))?.flatten() {
                allowance.take(2 * (size_of::<Link>() + link.target.len()))?;
                links.push(link);
            }
        }
        if !links.is_empty() {
            let (to_page, _) = self.page_space(page)?;
            links.iter_mut().for_each(|link| link.rect = to_page.bounds(link.rect));
        }
        Ok(links)
    }

    /// The link that `annotation` is, in user space.
    fn link(&self, annotation: &Object) -> Result<Option<Link>> {
        let document = self.document;
        let annotation = document.resolve(annotation)?;
        let Some(dict) = annotation.dict() else { return Ok(None) };
        if !has_name(document, dict, b"Subtype", b"Link")? {
            return Ok(None);
        }
        let action = document.get(dict, b"A")?;
        let address = get_in(document, action.as_ref(), b"URI")?;
        let target = address.as_deref().and_then(|address| address.as_string()).and_then(safe_target);
        let rect = document.numbers(dict, b"Rect")?.map(rectangle);
        Ok(rect.zip(target).map(|(rect, target)| Link { rect, target }))
    }
}

fn safe_target(address: &[u8]) -> Option<Arc<str>> {
    let address = address.get(..LONGEST_TARGET + 1).is_none().then_some(address)?;
    let text = str::from_utf8(address).map_or_else(|_| text_string(address), String::from);
    let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
    let has = |scheme: &&str| text.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    SCHEMES.iter().any(has).then(|| text.into())
}
