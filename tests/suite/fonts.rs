//! Fonts and encodings.
