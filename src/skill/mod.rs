//! The `pdf_parser` skill: its input, envelope and schemas, shared by every transport.
