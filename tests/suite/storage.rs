//! Reads from Google Cloud Storage.
