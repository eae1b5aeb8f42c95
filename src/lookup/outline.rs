//! A document's headings and table captions, within a size.

use super::chars_of;
use super::tables::{inner_titles, main_table};
use crate::Result;
use crate::document::Role;
use crate::output::{ExtractedPage, OutlineEntry, OutlineKind, Report, shortened};
use crate::text::says_continued;

/// A title is cut to this many characters.
const LONGEST_TITLE: usize = 120;
/// Room for the warning that the outline was cut, and for `next_page_range`.
const NOTICE_CHARS: usize = 400;

pub(super) struct Outliner {
    entries: Vec<Listed>,
    pub chars: usize,
    most_chars: usize,
    /// The deepest level that is still listed, once any has been dropped.
    deepest: Option<u8>,
    /// The first page that had no room, once nothing is left to drop.
    cut_at: Option<usize>,
    /// That of the latest heading.
    level: u8,
}

struct Listed {
    entry: OutlineEntry,
    /// The level with which it is dropped. The title of a [main table](main_table) has 1 wherever it stands, since
    /// that is what an outline is most often asked for.
    rank: u8,
    chars: usize,
}

impl Outliner {
    pub fn new(most_chars: usize) -> Self {
        Self { entries: Vec::new(), chars: 0, most_chars, deepest: None, cut_at: None, level: 0 }
    }

    pub fn add(&mut self, page: &ExtractedPage) {
        if self.cut_at.is_some() {
            return;
        }
        let elements: Vec<_> = page.structure.elements.iter().filter(|element| element.role.is_content()).collect();
        let main_table = main_table(page).and_then(|main| elements.iter().position(|it| it.role == Role::Table(main)));
        let mut has_heading = false;
        for (index, element) in elements.iter().enumerate() {
            let is_main = main_table.is_some_and(|table| index <= table);
            let caption = element.table_head.as_ref().and_then(|head| head.caption.as_deref());
            let (kind, title, is_main) = match (element.role, caption) {
                (Role::Heading { level }, _) => {
                    (self.level, has_heading) = (level, true);
                    (OutlineKind::Heading, element.text.as_str().into(), is_main)
                }
                // Whatever stands above a main table is its title, though nothing in its type may say so.
                (Role::Table(table), _) if is_main && !has_heading => {
                    let above = elements[..index].iter().map(|above| above.text.as_str());
                    let inner = inner_titles(&page.page.tables[table]).take(usize::from(index == 0));
                    (OutlineKind::Table, above.chain(inner).collect::<Vec<_>>().join(" "), true)
                }
                (_, Some(caption)) if !element.continues => (OutlineKind::Table, caption.into(), false),
                _ => continue,
            };
            let level = self.level + u8::from(kind == OutlineKind::Table);
            let (title, label) = (shortened(title.trim(), LONGEST_TITLE), page.structure.label.clone());
            self.list(OutlineEntry { level, title, page: page.number, label, kind }, if is_main { 1 } else { level });
        }
        self.fit(self.most_chars);
    }

    /// The entries that fit in `room` characters. If any are left out, `report` says which.
    pub fn finish(mut self, room: usize, report: &mut Report) -> Result<Vec<OutlineEntry>> {
        if self.chars > room || self.deepest.is_some() || self.cut_at.is_some() {
            self.fit(room.saturating_sub(NOTICE_CHARS));
            if let Some(deepest) = self.deepest {
                let remedy = "a page_range or a larger max_chars gives them";
                report.note_cut(format!("the outline leaves out entries deeper than level {deepest}; {remedy}"))?;
            }
            self.cut_at.into_iter().try_for_each(|page| report.end_before(page))?;
        }
        Ok(self.entries.into_iter().map(|listed| listed.entry).collect())
    }

    fn list(&mut self, entry: OutlineEntry, rank: u8) {
        let is_repeat = entry.title.is_empty() || !self.entries.is_empty() && says_continued(&entry.title);
        if !is_repeat && self.deepest.is_none_or(|deepest| rank <= deepest) {
            let chars = chars_of(&entry);
            self.chars += chars;
            self.entries.push(Listed { entry, rank, chars });
        }
    }

    /// Drops the deepest levels, and then the last pages but never the first, until the rest has `room`.
    fn fit(&mut self, room: usize) {
        while self.chars > room {
            let ranks = self.entries.iter().map(|listed| listed.rank);
            let (Some(least), Some(most)) = (ranks.clone().min(), ranks.max()) else { return };
            let (first, last) = (self.entries[0].entry.page, self.entries[self.entries.len() - 1].entry.page);
            if least < most {
                self.deepest = Some(most - 1);
                self.entries.retain(|listed| listed.rank < most);
            } else if first < last {
                self.cut_at = Some(last);
                self.entries.retain(|listed| listed.entry.page < last);
            } else {
                return;
            }
            self.chars = self.entries.iter().map(|listed| listed.chars).sum();
        }
    }
}
