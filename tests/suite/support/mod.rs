//! What the tests share.

pub mod binary;
pub mod fake_gcs;
pub mod pdf;
