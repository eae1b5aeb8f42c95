//! Standard output, for results.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::fd::AsFd;
use std::process::ExitCode;

use crate::Result;
use crate::source::io_error;

/// Runs `print` on a buffered stdout. A reader that leaves early, as `head` does, ends it quietly.
pub(super) fn to_stdout(print: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<ExitCode> {
    let failed = |error| io_error("stdout", &error);
    // The standard handle would search every write for line ends.
    let file = io::stdout().as_fd().try_clone_to_owned().map_err(failed)?.into();
    let mut out = BufWriter::with_capacity(64 << 10, Pipe { file, closed: false });
    let outcome = print(&mut out).and_then(|()| out.flush().map_err(failed));
    // After a failure, what is still buffered is dropped.
    let (pipe, _unwritten) = out.into_parts();
    if pipe.closed { Ok(ExitCode::SUCCESS) } else { outcome.map(|()| ExitCode::SUCCESS) }
}

/// Remembers whether its reader has gone.
struct Pipe {
    file: File,
    closed: bool,
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect_err(|error| self.closed = error.kind() == ErrorKind::BrokenPipe)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
