//! Downloads the models.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::models::{MODELS, Model};
use crate::error::causes;
use crate::source::io_error;
use crate::{ErrorCode, Result};

/// The folder on ModelScope where RapidOCR publishes PaddlePaddle's models as ONNX.
pub const HUB: &str = "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6";

/// How long the hub may stay silent.
const PATIENCE: Duration = Duration::from_secs(60);

/// Gives `folder` the models that it lacks or has damaged, from below `hub`. A file appears only when it is whole.
/// `progress` is told a file's name, the bytes so far, and its size.
pub fn pull(hub: &str, folder: &Path, progress: &mut dyn FnMut(&str, u64, u64)) -> Result<()> {
    let failed = |error| io_error(folder.display(), &error);
    fs::create_dir_all(folder).map_err(failed)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    for model in MODELS.iter().filter(|model| model.read_from(folder).is_err()) {
        // The builder's own files are private to their owner, and a service may run as another user.
        let create = |path: &Path| fs::File::create_new(path);
        let mut file = tempfile::Builder::new().make_in(folder, create).map_err(failed)?;
        let url = format!("{}/{}/{}", hub.trim_end_matches('/'), model.kind, model.name);
        let unavailable = |cause: String| ErrorCode::StorageUnavailable.because(format!("cannot get {url}: {cause}"));
        let bytes = runtime.block_on(download(&url, model, progress)).map_err(|error| unavailable(explain(error)))?;
        if !model.is(&bytes) {
            return Err(unavailable("what arrived has the wrong SHA-256, and was discarded".into()));
        }
        file.write_all(&bytes).and_then(|()| file.as_file().sync_all()).map_err(failed)?;
        file.persist(folder.join(model.name)).map_err(|error| failed(error.error))?;
    }
    Ok(())
}

async fn download(url: &str, model: &Model, progress: &mut dyn FnMut(&str, u64, u64)) -> reqwest::Result<Vec<u8>> {
    let agent = concat!("pdf-parser/", env!("CARGO_PKG_VERSION"));
    let client =
        reqwest::Client::builder().user_agent(agent).connect_timeout(PATIENCE).read_timeout(PATIENCE).build()?;
    let (mut response, mut bytes) = (client.get(url).send().await?.error_for_status()?, Vec::new());
    while bytes.len() as u64 <= model.size
        && let Some(chunk) = response.chunk().await?
    {
        bytes.extend_from_slice(&chunk);
        progress(model.name, bytes.len() as u64, model.size);
    }
    Ok(bytes)
}

/// The client's own message says only that the request failed.
fn explain(error: reqwest::Error) -> String {
    causes(&error.without_url()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
