//! The skill over every transport.
