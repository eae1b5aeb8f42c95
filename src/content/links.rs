//! The link annotations of a page that lead out of the document.

use std::sync::Arc;

use super::findings::Link;
use super::interpreter::Interpreter;
use super::lookup::{get_in, rectangle};
use crate::Result;
use crate::geometry::Matrix;
use crate::pdf::{Dictionary, Document, text_string, unless_damaged};

/// An index has a few hundred links on a page, and matching them to words takes time.
const MOST_LINKS: usize = 1024;
/// Browsers refuse much longer addresses.
const LONGEST_TARGET: usize = 2048;
/// Other schemes, such as `javascript` and `file`, can do harm where Markdown is rendered.
const SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];

impl Interpreter<'_> {
    /// Adds the link `annotation` to the findings, if links are wanted. One that is damaged is left out.
    pub fn note_link(&mut self, annotation: &Dictionary, to_page: Matrix) -> Result<()> {
        if self.resources.reader.wants_links
            && self.findings.links.len() < MOST_LINKS
            && let Some(link) = unless_damaged(Link::read(self.document, annotation, to_page))?.flatten()
        {
            self.allowance.take(2 * (size_of::<Link>() + link.target.len()))?;
            self.findings.links.push(link);
        }
        Ok(())
    }
}

impl Link {
    fn read(document: &Document, annotation: &Dictionary, to_page: Matrix) -> Result<Option<Self>> {
        let action = document.get(annotation, b"A")?;
        let address = get_in(document, action.as_ref(), b"URI")?;
        let target = address.as_deref().and_then(|address| address.as_string()).and_then(safe_target);
        let rect = document.numbers(annotation, b"Rect")?.map(rectangle);
        Ok(rect.zip(target).map(|(rect, target)| Self { rect: to_page.bounds(rect), target }))
    }
}

fn safe_target(address: &[u8]) -> Option<Arc<str>> {
    let address = address.get(..LONGEST_TARGET + 1).is_none().then_some(address)?;
    let text = str::from_utf8(address).map_or_else(|_| text_string(address), String::from);
    let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
    let has = |scheme: &&str| text.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    SCHEMES.iter().any(has).then(|| text.into())
}
