//! The character of each code in the encodings that a file need only name. `build.rs` writes the tables.

include!(concat!(env!("OUT_DIR"), "/character_sets.rs"));
