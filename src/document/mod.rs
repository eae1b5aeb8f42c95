//! Reads pages as parts of one document: running headers, headings and their levels, lists, notes and figures.
//!
//! A page's blocks become [`Element`]s in two steps. [`Structure::draft`] does all that one page can tell, on that
//! page's thread. An [`Analysis`] then sees the drafts in order, a short window at a time, and decides the rest.
//!
//! Distances are in ems of the text at hand unless a name says otherwise.

mod analysis;
mod census;
mod clauses;
mod declared;
mod draft;
mod edges;
mod element;
mod figures;
mod flow;
mod headings;
mod hyphen;
mod levels;
mod lists;
mod notes;
mod passage;
mod running;
mod traits;
mod wording;

pub use analysis::Analysis;
pub use declared::Declarations;
pub use element::{Element, Role, Section, Structure, TableHead};
pub use passage::Passage;
