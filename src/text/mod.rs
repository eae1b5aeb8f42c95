//! What characters, words and short lines are. Nothing here knows where they stand on a page.
//!
//! Every other module asks this one what a number, a date, a list marker or the end of a sentence is, so that they
//! cannot disagree. The words of each language are data in [`lexicon`].

mod amount;
mod date;
mod format;
mod kind;
mod lexicon;
mod marker;
mod numbering;
mod script;
mod wording;

pub use amount::{is_currency, is_figure, is_money, is_number};
pub use date::{is_broken_date, is_numeric_date};
pub use format::{NumberFormat, is_reference};
pub use kind::{Kind, is_unit};
pub use marker::{is_bullet, is_clause_number, is_list_marker, is_typed_rule};
pub use numbering::{Division, Numbering, Numerals, Punctuation, Series, roman};
pub use script::{combining_accent, has_right_to_left, is_cjk, is_letter, is_right_to_left, subscript, superscript};
pub use wording::{
    Title, ends_in_colon, ends_sentence, is_broken_at_hyphen, is_note, is_page_number, is_signature_label,
    is_unfinished, is_unit_line, may_begin_title, reads_alike, says_continued, title_of,
};
