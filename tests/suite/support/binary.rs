//! Runs the real program.

use std::ffi::OsStr;
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

/// `pdf-parser ARGS`, free of the settings of whoever runs the tests, and with `gs://` pointed at an empty fake.
/// [`super::fake_gcs::FakeGcs::command`] points it at a fake of the test's own.
pub fn command(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    static EMPTY: std::sync::LazyLock<super::fake_gcs::FakeGcs> = std::sync::LazyLock::new(Default::default);
    let mut command = Command::new(env!("CARGO_BIN_EXE_pdf-parser"));
    command.args(args).env_clear().envs(env::var_os("TMPDIR").map(|folder| ("TMPDIR", folder)));
    command.env("STORAGE_EMULATOR_HOST", EMPTY.url());
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// What a finished process did.
#[derive(Debug)]
pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// In bytes. It is the kernel's high-water mark, last read within a millisecond or so of the exit.
    pub peak_rss: usize,
}

/// Runs `command` to its end.
pub fn run(command: &mut Command) -> Finished {
    finish(command.spawn().expect("the program starts"))
}

/// Waits for `child`, and collects what it prints.
pub fn finish(mut child: Child) -> Finished {
    fn text(pipe: Option<impl Read>) -> String {
        pipe.map(|pipe| std::io::read_to_string(pipe).expect("the output is UTF-8")).unwrap_or_default()
    }
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    drop(child.stdin.take());
    thread::scope(|scope| {
        let (stdout, stderr) = (scope.spawn(|| text(stdout)), scope.spawn(|| text(stderr)));
        let mut peak = 0;
        let status = loop {
            peak = peak_rss(child.id()).unwrap_or(peak);
            match child.try_wait().unwrap() {
                Some(status) => break status,
                None => thread::sleep(Duration::from_millis(1)),
            }
        };
        Finished { code: status.code(), stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap(), peak_rss: peak }
    })
}

/// The peak resident size of a running process so far, in bytes. Only Linux tells.
pub fn peak_rss(pid: u32) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<usize>().ok()? << 10)
}

/// Sends a signal such as `TERM` to `child`.
pub fn signal(child: &Child, name: &str) {
    let status = Command::new("sh").arg("-c").arg(format!("kill -s {name} {}", child.id())).status();
    assert!(status.unwrap().success());
}

impl Finished {
    /// Asserts the exit code.
    #[track_caller]
    pub fn exited(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stderr: {}", self.stderr);
        self
    }

    /// The JSON that a successful run printed.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        assert_eq!(self.code, Some(0), "stderr: {}", self.stderr);
        serde_json::from_str(&self.stdout).expect("stdout is JSON")
    }

    /// The code in the `error: CODE: message` line that ends a failed run.
    #[track_caller]
    pub fn error_code(&self) -> &str {
        assert_eq!(self.code, Some(1), "stderr: {}", self.stderr);
        let line = self.stderr.lines().last().and_then(|line| line.strip_prefix("error: "));
        line.and_then(|line| line.split_once(": ")).expect("stderr ends with an error").0
    }
}
