//! Sits under `object_store`'s client, and deals with the ordinary answers that it would fail on.

use futures_util::future::BoxFuture;
use hyper::{StatusCode, header};
use object_store::ClientOptions;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService, ReqwestConnector,
};

use super::listed::ListingPage;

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
            if !response.status().is_success() {
                // The client would lose the status with a body that broke off.
                let (head, body) = response.into_parts();
                return Ok(HttpResponse::from_parts(head, body.bytes().await.unwrap_or_default().into()));
            }
            if is_listing { take_listing(response).await } else { Ok(response) }
        })
    }
}

/// Moves the page from the body, which the client would misread, to the extensions, which it hands on.
async fn take_listing(response: HttpResponse) -> Result<HttpResponse, HttpError> {
    let (mut head, body) = response.into_parts();
    // As an interruption, a page that broke off is asked for again.
    let xml = body.bytes().await.map_err(|error| HttpError::new(HttpErrorKind::Interrupted, error))?;
    let page = quick_xml::de::from_reader::<_, ListingPage>(&*xml);
    head.extensions.insert(page.map_err(|error| HttpError::new(HttpErrorKind::Decode, error))?);
    Ok(HttpResponse::from_parts(head, String::from("<ListBucketResult/>").into()))
}
