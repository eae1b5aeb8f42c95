//! What the process may use, and what its container allows.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::setters::setters;

/// Where nothing says how much memory there is.
const ASSUMED_MEMORY: usize = 2 << 30;

/// What the process may use.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Resources {
    /// How many pages are worked on at once, if there is memory for so many.
    pub threads: usize,
    /// The bound on the peak resident size of the whole process, in bytes.
    pub memory: usize,
    /// For each document.
    pub timeout: Duration,
    /// Whether the time that a document waits for OCR counts towards its timeout. If not, a scan of any length finishes.
    pub timeout_includes_ocr: bool,
    /// The folder that `pdf-parser models pull` has filled. If it has no models, no page is read by OCR.
    pub models: Option<PathBuf>,
}

impl Default for Resources {
    /// What the container allows.
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, NonZero::get),
            memory: allowed_memory(Path::new("/")).unwrap_or(ASSUMED_MEMORY),
            timeout: Duration::from_secs(120),
            timeout_includes_ocr: false,
            models: crate::ocr::default_folder(),
        }
    }
}

setters!(Resources {
    with_threads(threads: usize),
    with_memory(memory: usize),
    with_timeout(timeout: Duration),
    with_timeout_includes_ocr(timeout_includes_ocr: bool),
    with_models(models: Option<PathBuf>),
});

/// The least of the machine's memory and the limits of every control group around this process.
fn allowed_memory(root: &Path) -> Option<usize> {
    let read = |path: &Path| fs::read_to_string(root.join(path)).unwrap_or_default();
    let machine = read("proc/meminfo".as_ref()).lines().find_map(|line| {
        line.strip_prefix("MemTotal:")?.strip_suffix("kB")?.trim().parse::<usize>().ok()?.checked_mul(1024)
    });
    let groups = read("proc/self/cgroup".as_ref());
    let hierarchies = groups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
        ("", group) => Some(("sys/fs/cgroup", group, "memory.max")),
        (controllers, group) if controllers.split(',').any(|controller| controller == "memory") => {
            Some(("sys/fs/cgroup/memory", group, "memory.limit_in_bytes"))
        }
        _ => None,
    });
    let limits = hierarchies.flat_map(|(mount, group, file)| {
        Path::new(group)
            .ancestors()
            .filter_map(move |group| read(&Path::new(mount).join(group).join(file)).trim().parse().ok())
    });
    limits.chain(machine).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(files: &[(&str, &str)]) -> Option<usize> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files.iter().chain(&[("proc/meminfo", "MemTotal:  1000 kB\n")]) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        allowed_memory(root.path())
    }

    #[test]
    fn the_tightest_limit_counts() {
        assert_eq!(allowed(&[]), Some(1_024_000));
        let second_version = [
            ("proc/self/cgroup", "0::/pod/app\n"),
            ("sys/fs/cgroup/pod/app/memory.max", "max\n"),
            ("sys/fs/cgroup/pod/memory.max", "5000\n"),
        ];
        assert_eq!(allowed(&second_version), Some(5000));
        let first_version = [
            ("proc/self/cgroup", "5:cpu,cpuacct:/a\n4:memory:/unmounted\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
        ];
        assert_eq!(allowed(&first_version), Some(7000));
    }
}
