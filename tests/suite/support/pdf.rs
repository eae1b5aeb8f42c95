//! Writes small PDFs.
