//! What reading from storage costs, in bytes, round trips and memory.

use std::time::Duration;

use super::writer::Writer;
use super::*;
use crate::support::binary::{self, Finished};
use crate::support::fake_gcs::{FakeGcs, Log, Object};

const URL: &str = "gs://bucket/file.pdf";
/// Long enough that requests sent together overlap, even on a busy machine.
const LATENCY: Duration = Duration::from_millis(400);

/// Pages that each have a small picture with `image_bytes` of data, and share a font of three objects. With
/// `one_list`, they also share the list of all pictures.
fn illustrated(pages: usize, image_bytes: u64, fan_out: usize, one_list: bool) -> Object {
    let mut writer = Writer::new();
    // Keeps the font out of reach of a lucky read of the file's start.
    writer.image(7, MIB as u64);
    writer.object(3, "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding 4 0 R /FontDescriptor 5 0 R >>");
    writer.object(4, "<< /BaseEncoding /WinAnsiEncoding >>");
    writer.object(5, "<< /Flags 32 >>");
    let numbers = (10..).step_by(3).take(pages);
    for (index, page) in numbers.clone().enumerate() {
        let (content, image) = (page + 1, page + 2);
        let list = if one_list { "6 0 R".into() } else { format!("<< /Im{image} {image} 0 R >>") };
        let resources = format!("<< /Font << /F1 3 0 R >> /XObject {list} >>");
        writer.object(page, &format!("<< /Type /Page /Contents {content} 0 R /Resources {resources} >>"));
        writer.image(image, image_bytes);
        writer.stream(content, "", sheet_content(index) + &format!("20 0 0 20 300 300 cm /Im{image} Do"));
    }
    let all: String = numbers.clone().map(|page| format!("/Im{0} {0} 0 R ", page + 2)).collect();
    writer.object(6, &format!("<< {all} >>"));
    writer.page_tree(numbers, fan_out, 10 + 3 * pages);
    writer.image(8, MIB as u64);
    writer.close("");
    Object::sparse(writer.size, writer.pieces)
}

fn fetch(object: impl Into<Object>, options: &[&str]) -> (Finished, Log) {
    let storage = FakeGcs::start();
    storage.put(URL, object);
    storage.set_latency(LATENCY);
    let finished = binary::run(storage.command(["extract", URL, "--format", "text"]).args(options)).exited(0);
    (finished, storage.take_log())
}

fn assert_sheets(finished: &Finished, indices: Range<usize>) {
    let pages: Vec<&str> = finished.stdout.split('\x0c').map(str::trim).collect();
    assert_eq!(pages, indices.map(sheet).collect::<Vec<_>>());
}

fn ten_pages_of_five_gibibytes(fan_out: usize, one_list: bool) {
    let (finished, log) = fetch(illustrated(2500, (5 << 30) / 2500, fan_out, one_list), &["--pages", "2476-2485"]);
    assert_sheets(&finished, 2475..2485);
    let (bytes, trips, resident) = (log.bytes(), log.round_trips(), finished.peak_rss);
    println!("fan-out {fan_out}: {bytes} bytes fetched in {trips} round trips, {resident} bytes resident");
    assert!(bytes <= 16 * MIB && trips <= 10 && resident <= 64 * MIB);
}

#[test]
fn ten_pages_of_a_huge_file_with_a_flat_tree_are_cheap() {
    ten_pages_of_five_gibibytes(2500, false);
}

#[test]
fn ten_pages_of_a_huge_file_with_a_nested_tree_are_cheap() {
    ten_pages_of_five_gibibytes(8, false);
}

#[test]
fn ten_pages_of_a_huge_file_that_lists_every_image_on_every_page_are_cheap() {
    ten_pages_of_five_gibibytes(50, true);
}

#[test]
fn ten_pages_of_a_huge_file_are_cheap_as_markdown_however_its_links_and_bookmarks_lie() {
    let mut writer = Writer::new();
    writer.object(1, "<< /Type /Catalog /Pages 2 0 R /Outlines << /First 13 0 R >> >>");
    let numbers = (10..).step_by(6).take(500);
    for (index, number) in numbers.clone().enumerate() {
        let [content, action, bookmark, gap, other_gap] = [1, 2, 3, 4, 5].map(|offset| number + offset);
        let link = format!("/Annots [<< /Subtype /Link /Rect [0 0 612 792] /A {action} 0 R >>] /Contents");
        writer.object(number, &super::writer::page(content).replace("/Contents", &link));
        writer.stream(content, "", sheet_content(index));
        writer.image(gap, 4 << 20);
        writer.object(action, "<< /S /URI /URI (https://a.test/) >>");
        writer.image(other_gap, 4 << 20);
        writer.object(bookmark, &format!("<< /Title (Sheet) /Next {} 0 R >>", bookmark + 6));
    }
    writer.page_tree(numbers, 500, 4000);
    writer.close("");
    let storage = FakeGcs::start();
    storage.put(URL, Object::sparse(writer.size, writer.pieces));
    storage.set_latency(LATENCY);
    let finished = binary::run(&mut storage.command(["extract", URL, "--format", "markdown", "--pages", "301-310"]));
    assert_eq!(finished.exited(0).stdout.matches("](https://a.test/)").count(), 10);
    let log = storage.take_log();
    assert!(log.bytes() <= 16 * MIB && log.round_trips() <= 10, "{} round trips", log.round_trips());
}

#[test]
fn a_whole_file_is_read_in_waves_and_without_its_images() {
    let (finished, log) = fetch(illustrated(200, MIB as u64, 200, false), &[]);
    assert_sheets(&finished, 0..200);
    let (bytes, trips) = (log.bytes(), log.round_trips());
    assert!(bytes <= 4 * MIB && trips <= 20, "{bytes} bytes in {trips} round trips");
}

#[test]
fn a_file_of_one_mebibyte_takes_one_request_and_a_little_more_takes_two() {
    for (padding, requests) in [(MIB - 20_000, 1), (2 * MIB, 2)] {
        let mut pdf = sheets(50);
        pdf.stream("", vec![0; padding]);
        let (finished, log) = fetch(pdf.bytes(), &[]);
        assert_sheets(&finished, 0..50);
        assert_eq!(log.count("GET", URL), requests);
    }
}
