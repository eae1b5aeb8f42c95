//! Who may call.

use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use subtle::ConstantTimeEq;

use super::{HttpSettings, Severity};
use crate::{ErrorCode, Result};

/// Checks where a request comes from, and its token.
pub(super) struct Guard {
    is_loopback: bool,
    token: Option<String>,
}

impl Guard {
    /// Refuses settings that would open the service to a network by accident.
    pub fn new(settings: &HttpSettings) -> Result<Self> {
        let is_loopback = settings.address.ip().to_canonical().is_loopback();
        // A secret made with `echo` ends in a line feed.
        let token = settings.token.as_deref().map(str::trim).filter(|token| !token.is_empty()).map(str::to_owned);
        if !is_loopback && token.is_none() && !settings.allow_unauthenticated {
            return Err(ErrorCode::ValidationError.because(format!(
                "{} is open to the network: set a bearer token in PDF_PARSER_TOKEN, or pass --allow-unauthenticated \
                 if the network itself restricts callers",
                settings.address
            )));
        }
        Ok(Self { is_loopback, token })
    }

    /// Who is let in, for the first line of the log.
    pub fn policy(&self) -> (Severity, &'static str) {
        match (&self.token, self.is_loopback) {
            (Some(_), _) => (Severity::Info, "for callers with the bearer token"),
            (None, true) => (Severity::Info, "for callers on this machine"),
            (None, false) => (Severity::Warning, "unauthenticated: anyone who can reach it may call it"),
        }
    }

    /// Keeps out web pages, which can reach a private address directly or by rebinding a name of their own.
    pub fn check_origin(&self, headers: &HeaderMap) -> Result<()> {
        let host = headers.get(HOST);
        if self.is_loopback && !headers.get_all(HOST).iter().all(|host| names_loopback(host.as_bytes())) {
            return Err(ErrorCode::PermissionDenied.because("on loopback, the Host header must name this machine"));
        }
        let is_ours = |origin: &HeaderValue| {
            let origin = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
            origin.is_some_and(|(_, origin)| match self.is_loopback {
                true => names_loopback(origin.as_bytes()),
                false => host.is_some_and(|host| host == origin),
            })
        };
        match headers.get_all(ORIGIN).iter().all(is_ours) {
            true => Ok(()),
            false => Err(ErrorCode::PermissionDenied.because("requests from a foreign Origin are refused")),
        }
    }

    pub fn check_token(&self, headers: &HeaderMap) -> Result<()> {
        let Some(token) = &self.token else { return Ok(()) };
        let offered = headers.get(AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked("bearer ".len()));
        let offered = offered.filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"bearer "));
        match offered.is_some_and(|(_, offered)| offered.trim_ascii().ct_eq(token.as_bytes()).into()) {
            true => Ok(()),
            false => Err(ErrorCode::Unauthenticated.because("send the service's token as Authorization: Bearer TOKEN")),
        }
    }
}

fn names_loopback(authority: &[u8]) -> bool {
    Authority::try_from(authority).is_ok_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback())
    })
}
