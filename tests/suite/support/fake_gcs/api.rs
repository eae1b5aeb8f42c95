//! The requests of the XML API that the program makes.

use std::io::BufReader;
use std::net::TcpStream;
use std::ops::{Bound, Range};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::Instant;

use super::http::{Answer, Incoming};
use super::{Fault, Object, Request, State};

pub(super) fn serve(connection: TcpStream, state: &Mutex<State>) {
    connection.set_nodelay(true).unwrap();
    let mut connection = BufReader::new(connection);
    while let Some(incoming) = Incoming::read(&mut connection) {
        let mut request = describe(&incoming);
        let (latency, fault) = {
            let mut state = state.lock().unwrap();
            (state.latency, state.rule.as_mut().and_then(|rule| rule(&request)))
        };
        sleep(latency + if let Some(Fault::Delay(delay)) = fault { delay } else { Default::default() });

        let mut state = state.lock().unwrap();
        if let Some(Fault::Replace(object)) = &fault {
            state.put(&request.url, object.clone());
        }
        let answer = match fault {
            Some(Fault::Status(status)) => error(status, "InjectedFault"),
            _ => answer(&mut state, &request, incoming),
        };
        let cut = matches!(fault, Some(Fault::CutBody));
        let length = if request.method == "HEAD" { 0 } else { answer.body.len() / if cut { 2 } else { 1 } };
        request.bytes = if request.method == "GET" && answer.status < 300 { length } else { 0 };
        request.answered = Instant::now();
        state.log.push(request);
        drop(state);
        if answer.write(length, connection.get_mut()).is_err() || cut {
            return;
        }
    }
}

fn describe(incoming: &Incoming) -> Request {
    let (method, path) = match incoming.query.contains_key("list-type") {
        true => ("LIST", format!("{}/{}", incoming.path, incoming.query.get("prefix").map_or("", String::as_str))),
        false => (incoming.method.as_str(), incoming.path.clone()),
    };
    let now = Instant::now();
    let authorization = incoming.headers.get("authorization").cloned();
    Request { authorization, method: method.into(), url: format!("gs://{path}"), bytes: 0, arrived: now, answered: now }
}

fn error(status: u16, code: &str) -> Answer {
    Answer::new(status, format!("<?xml version='1.0' encoding='UTF-8'?><Error><Code>{code}</Code></Error>"))
}

fn answer(state: &mut State, request: &Request, incoming: Incoming) -> Answer {
    let url = &request.url;
    let in_parts = incoming.query.contains_key("uploadId");
    let stored = |generation, body: &str| Answer { headers: identity(generation), ..Answer::new(200, body) };
    match (request.method.as_str(), in_parts) {
        ("LIST", _) => list(state, url, &incoming),
        ("GET" | "HEAD", _) => read(state.objects.get(url), &incoming),
        ("PUT", false) => stored(state.put(url, incoming.body.into()), ""),
        ("DELETE", false) => state.objects.remove(url).map_or(error(404, "NoSuchKey"), |_| Answer::new(204, "")),
        ("POST", false) => {
            state.parts.insert(url.clone(), Default::default());
            Answer::new(200, "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
        }
        ("PUT", true) => {
            let number = incoming.query["partNumber"].parse().unwrap();
            state.parts.entry(url.clone()).or_default().insert(number, incoming.body);
            stored(0, "")
        }
        ("POST", true) => {
            let bytes = state.parts.remove(url).unwrap().into_values().collect::<Vec<_>>().concat();
            let result = "<CompleteMultipartUploadResult><ETag>1</ETag></CompleteMultipartUploadResult>";
            stored(state.put(url, bytes.into()), result)
        }
        ("DELETE", true) => state.parts.remove(url).map_or(error(404, "NoSuchUpload"), |_| Answer::new(204, "")),
        _ => error(405, "MethodNotAllowed"),
    }
}

fn etag(generation: u64) -> String {
    format!("\"{generation:032x}\"")
}

fn identity(generation: u64) -> Vec<(&'static str, String)> {
    let modified = "Mon, 01 Jan 2024 00:00:00 GMT".into();
    vec![("ETag", etag(generation)), ("x-goog-generation", generation.to_string()), ("Last-Modified", modified)]
}

fn read(object: Option<&Object>, incoming: &Incoming) -> Answer {
    let wanted =
        |object: &&Object| incoming.query.get("generation").is_none_or(|g| *g == object.generation.to_string());
    let Some(object) = object.filter(wanted) else { return error(404, "NoSuchKey") };
    let mut headers = [identity(object.generation), object.headers.clone()].concat();
    if let Some(stored_size) = object.stored_size {
        headers.push(("x-goog-stored-content-length", stored_size.to_string()));
        return Answer { status: 200, headers, body: object.bytes(), chunked: incoming.method == "GET" };
    }
    let Some(range) = incoming.headers.get("range").map(|range| resolve(range, object.size)) else {
        return Answer { headers, ..Answer::new(200, object.bytes()) };
    };
    if range.is_empty() {
        return error(416, "InvalidRange");
    }
    headers.push(("Content-Range", format!("bytes {}-{}/{}", range.start, range.end - 1, object.size)));
    Answer { headers, ..Answer::new(206, object.read(range)) }
}

fn resolve(header: &str, size: u64) -> Range<u64> {
    let (first, last) = header.trim_start_matches("bytes=").split_once('-').unwrap();
    match (first.parse::<u64>(), last.parse::<u64>()) {
        (Ok(first), Ok(last)) => first..size.min(last + 1),
        (Ok(first), Err(_)) => first..size,
        (Err(_), suffix) => size.saturating_sub(suffix.unwrap())..size,
    }
}

fn list(state: &State, prefix: &str, incoming: &Incoming) -> Answer {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let bucket = format!("gs://{}/", incoming.path);
    let after = incoming.query.get("continuation-token").or(incoming.query.get("start-after"));
    let after = after.map(|name| format!("{bucket}{name}")).filter(|url| url.as_str() >= prefix);
    let start = after.as_deref().map_or(Bound::Included(prefix), Bound::Excluded);
    let objects = state.objects.range::<str, _>((start, Bound::Unbounded));
    let mut objects = objects.take_while(|(url, _)| url.starts_with(prefix));

    let asked = incoming.query.get("max-keys").map_or(usize::MAX, |count| count.parse().unwrap());
    let (mut xml, mut key) = (String::from("<ListBucketResult>"), String::new());
    for (url, object) in objects.by_ref().take(asked.min(state.page_size.unwrap_or(1000))) {
        key = escape(&url[bucket.len()..]);
        let (size, etag) = (object.stored_size.map_or(object.size, |size| size as u64), etag(object.generation));
        xml += &format!(
            "<Contents><Key>{key}</Key><Size>{size}</Size><ETag>{etag}</ETag>\
             <LastModified>2024-01-01T00:00:00.000Z</LastModified></Contents>"
        );
    }
    if objects.next().is_some() {
        xml += &format!("<NextContinuationToken>{key}</NextContinuationToken>");
    }
    Answer::new(200, xml + "</ListBucketResult>")
}
