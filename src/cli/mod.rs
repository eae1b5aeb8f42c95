//! The command line.

pub mod service;
