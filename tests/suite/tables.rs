//! Tables and layout.
