//! Google Cloud Storage: one runtime for the process, and one client for each bucket.

mod bucket;
mod errors;
mod listed;
mod listing;
mod object;
mod transfer;
mod transport;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use object_store::gcp::{GoogleCloudStorage, GoogleCloudStorageBuilder};
use object_store::{BackoffConfig, ClientOptions, RetryConfig};
use tokio::runtime::{Builder, Runtime};

pub(crate) use self::bucket::{Bucket, until};
pub(crate) use self::listed::{ListedObject, Stat};
pub(crate) use self::listing::{Listing, ObjectFinder};
pub(super) use self::object::open;
use super::check_bucket_name;
use crate::budget::lock;
use crate::{ErrorCode, Result};

/// A connection that is silent for this long is given up, and its request is sent again.
const SILENCE: Duration = Duration::from_secs(20);

/// Rides out some ten seconds of errors. A document's deadline cuts that short.
const RETRIES: RetryConfig = RetryConfig {
    backoff: BackoffConfig { init_backoff: Duration::from_millis(100), max_backoff: Duration::from_secs(4), base: 3.0 },
    max_retries: 8,
    retry_timeout: Duration::from_secs(45),
};

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub(super) struct Gcs {
    emulator: Option<String>,
    clients: Mutex<Clients>,
    fetched: Arc<AtomicU64>,
}

#[derive(Default)]
struct Clients {
    runtime: Option<Arc<Network>>,
    buckets: HashMap<String, Arc<Bucket>>,
}

/// The threads that drive every connection.
struct Network {
    handle: tokio::runtime::Handle,
    runtime: Option<Runtime>,
}

impl Network {
    fn start() -> Result<Self> {
        // One thread moves about as many bytes as eight can parse.
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(8));
        let runtime = Builder::new_multi_thread().worker_threads(threads).thread_name("storage").enable_all().build();
        let runtime = runtime.map_err(|error| ErrorCode::Internal.because(format!("no storage threads: {error}")))?;
        Ok(Self { handle: runtime.handle().clone(), runtime: Some(runtime) })
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        // A plain drop blocks, which panics when the last owner is an async task.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Default for Gcs {
    fn default() -> Self {
        Self::new(variable("STORAGE_EMULATOR_HOST"))
    }
}

impl Gcs {
    pub fn new(emulator: Option<String>) -> Self {
        let emulator = emulator.map(|host| {
            let host = host.trim_end_matches('/');
            if host.contains("://") { host.into() } else { format!("http://{host}") }
        });
        Self { emulator, clients: Mutex::default(), fetched: Arc::default() }
    }

    pub fn bytes_fetched(&self) -> u64 {
        self.fetched.load(Ordering::Relaxed)
    }

    pub fn bucket(&self, name: &str) -> Result<Arc<Bucket>> {
        let mut clients = lock(&self.clients);
        if let Some(bucket) = clients.buckets.get(name) {
            return Ok(bucket.clone());
        }
        check_bucket_name(name)?;
        let network = match &clients.runtime {
            Some(network) => network.clone(),
            None => clients.runtime.insert(Arc::new(Network::start()?)).clone(),
        };
        let store = self.connect(name).map_err(|error| errors::from_setup(&error).with_source(error))?;
        let bucket = Arc::new(Bucket { name: name.into(), store, network, fetched: self.fetched.clone() });
        clients.buckets.insert(name.into(), bucket.clone());
        Ok(bucket)
    }

    fn connect(&self, bucket: &str) -> object_store::Result<GoogleCloudStorage> {
        let is_plain_http = self.emulator.as_ref().is_some_and(|url| url.starts_with("http:"));
        let options = ClientOptions::new()
            .with_allow_http(true)
            .with_no_system_certificates(is_plain_http)
            .with_timeout_disabled()
            .with_read_timeout(SILENCE);
        let mut builder = GoogleCloudStorageBuilder::new().with_client_options(options);
        if let Some(url) = &self.emulator {
            // The token is never sent. It keeps the client from looking for real credentials.
            builder = builder.with_base_url(url).with_skip_signature(true).with_bearer_token("unused");
        } else {
            // `from_env` would also take a variable as common as SERVICE_ACCOUNT for the path of a key.
            if let Some(path) = variable("GOOGLE_APPLICATION_CREDENTIALS") {
                builder = builder.with_application_credentials(path);
            }
            if let Some(url) = variable("GOOGLE_BASE_URL") {
                builder = builder.with_base_url(url.trim_end_matches('/'));
            }
        }
        builder
            .with_bucket_name(bucket)
            .with_retry(RETRIES)
            .with_disable_bulk_delete(true)
            .with_http_connector(transport::Connector)
            .build()
    }
}
