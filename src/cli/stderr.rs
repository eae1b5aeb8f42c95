//! Messages for the person who runs the program.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes one line to stderr.
pub(super) fn tell(message: impl Display) {
    // With stderr closed there is nobody left to tell.
    let _ = io::stderr().write_all((one_line(message) + "\n").as_bytes());
}

/// Escapes control characters, so that a file's name can neither add a line nor steer the terminal.
pub(super) fn one_line(text: impl Display) -> String {
    let mut line = String::new();
    for c in text.to_string().chars() {
        if c.is_control() { line.extend(c.escape_default()) } else { line.push(c) }
    }
    line
}
