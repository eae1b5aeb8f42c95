//! Sits under `object_store`'s client, and deals with the ordinary answers that it would fail on.

use futures_util::future::BoxFuture;
use hyper::{StatusCode, header};
use object_store::ClientOptions;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService, ReqwestConnector,
};

/// The object cannot be read by range: it is empty, or is decompressed as it is served.
#[derive(Debug, thiserror::Error)]
#[error("the object cannot be read by range")]
pub(super) struct NoRanges;

#[derive(Debug)]
pub(super) struct Connector;

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(Transport(ReqwestConnector::default().connect(options)?)))
    }
}

#[derive(Debug)]
struct Transport(HttpClient);

impl HttpService for Transport {
    fn call<'a, 'b>(&'a self, request: HttpRequest) -> BoxFuture<'b, Result<HttpResponse, HttpError>>
    where
        'a: 'b,
        Self: 'b,
    {
        Box::pin(async move {
            let ranged = request.headers().contains_key(header::RANGE);
            let is_listing = request.uri().query().is_some_and(|query| query.starts_with("list-type="));
            let mut response = self.0.execute(request).await?;
            if ranged && matches!(response.status(), StatusCode::OK | StatusCode::RANGE_NOT_SATISFIABLE) {
                return Err(HttpError::new(HttpErrorKind::Unknown, NoRanges));
            }
            // A Chinese file name in Content-Disposition or in custom metadata would fail the whole read.
            let headers = response.headers_mut();
            let unreadable = headers.iter().filter(|(_, value)| value.to_str().is_err());
            for name in unreadable.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
                headers.remove(name);
            }
            if is_listing {
                // The client would not ask again for a page that broke off, once it had the head.
                let (head, body) = response.into_parts();
                let page = body.bytes().await.map_err(|error| HttpError::new(HttpErrorKind::Interrupted, error))?;
                response = HttpResponse::from_parts(head, page.into());
            }
            Ok(response)
        })
    }
}
