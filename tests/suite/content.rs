//! Operators, visibility and annotations.
