//! A loopback stand-in for Google Cloud Storage.
