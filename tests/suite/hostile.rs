//! Files that try to exhaust the worker.
