//! The two model files, and where they are kept.
#![cfg_attr(not(feature = "ocr"), allow(dead_code))]

use std::path::{Path, PathBuf};
use std::{env, fs};

use sha2::{Digest, Sha256};

use crate::{Error, ErrorCode, Result};

/// A model, and how to know that a file is it.
#[derive(Debug)]
pub(super) struct Model {
    pub name: &'static str,
    /// The folder that it has on the hub.
    pub kind: &'static str,
    pub size: u64,
    sha256: &'static str,
}

/// The detector and the recogniser.
pub(super) const MODELS: [Model; 2] = [
    Model {
        name: "PP-OCRv6_det_small.onnx",
        kind: "det",
        size: 9_929_594,
        sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
    },
    Model {
        name: "PP-OCRv6_rec_small.onnx",
        kind: "rec",
        size: 21_234_383,
        sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
    },
];

/// Where the models are unless a setting says otherwise, if the user has a home.
pub fn default_folder() -> Option<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(cache.or_else(|| Some(Path::new(&env::var_os("HOME")?).join(".cache")))?.join("pdf-parser/models"))
}

/// A folder that holds the models, or at least one of them.
#[derive(Debug, Clone)]
pub struct Models(PathBuf);

impl Models {
    /// `None` if neither file is there. No file is opened.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let may_exist = |model: &Model| !matches!(folder.join(model.name).try_exists(), Ok(false));
        MODELS.iter().any(may_exist).then(|| Self(folder.into()))
    }

    pub(super) fn read(&self, model: &Model) -> Result<Vec<u8>> {
        model.read_from(&self.0)
    }
}

impl Model {
    /// The file's contents, if they are this model's.
    pub fn read_from(&self, folder: &Path) -> Result<Vec<u8>> {
        let size = fs::metadata(folder.join(self.name)).map_err(|error| self.fault(folder, error))?.len();
        if size != self.size {
            return Err(self.fault(folder, format_args!("it has {size} bytes, and should have {}", self.size)));
        }
        let bytes = fs::read(folder.join(self.name)).map_err(|error| self.fault(folder, error))?;
        if self.is(&bytes) { Ok(bytes) } else { Err(self.fault(folder, "its SHA-256 is that of another file")) }
    }

    pub fn is(&self, bytes: &[u8]) -> bool {
        Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>() == self.sha256
    }

    fn fault(&self, folder: &Path, cause: impl std::fmt::Display) -> Error {
        let path = folder.join(self.name);
        let remedy = "run `pdf-parser models pull` to replace it";
        ErrorCode::ValidationError.because(format!("the OCR model {} is unusable: {cause}; {remedy}", path.display()))
    }
}
