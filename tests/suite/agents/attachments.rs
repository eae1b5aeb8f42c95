//! Embedded files.

use super::*;

const XML: &str = "<?xml version=\"1.0\"?>\n<Invoice>\n  <Total currency=\"€\">4812.50</Total>\n</Invoice>\n";

/// Embeds `data` under `name`, which is written as PDF writes a string, and gives its entry in a name tree.
fn embed(pdf: &mut Pdf, name: &str, entries: &str, data: impl AsRef<[u8]>) -> String {
    let stream = pdf.compressed_stream(&format!("/Type /EmbeddedFile {entries}"), data);
    format!("(key) {} ", pdf.object(format!("<< /Type /Filespec /UF {name} /EF << /F {stream} >> >>")))
}

/// A one-page document with whatever `entries` embeds.
fn carrier(entries: impl FnOnce(&mut Pdf) -> String) -> Pdf {
    let mut pdf = Pdf::new();
    let entries = entries(pdf.page(text(72, 400, "Cover")));
    let leaf = pdf.object(format!("<< /Names [{entries}] >>"));
    pdf.catalog(&format!("/Names << /EmbeddedFiles << /Kids [{leaf}] >> >>"));
    pdf
}

fn read(file: &[u8], name: &str) -> Result<Extraction> {
    let selection = Selection::default().with_attachment(name);
    EXTRACTOR.extract(&memory(file), &selection, Options::default())
}

#[test]
fn an_invoices_xml_is_listed_and_read_as_it_is() {
    let file = carrier(|pdf| embed(pdf, "(factur-x.xml)", "/Subtype /text#2Fxml", XML)).bytes();
    let result = run_on(&file, "extract", &[]).json();
    let listed = json!([{ "name": "factur-x.xml", "media_type": "text/xml", "size": XML.len() }]);
    assert_eq!((&result["metadata"]["attachments"], &result["warnings"]), (&listed, &json!([])));
    assert_eq!(read(&file, "Factur-X.xml").unwrap().text_content, XML);
    assert_eq!(run_on(&file, "extract", &["--attachment", "factur-x.xml", "--format", "markdown"]).stdout, XML);
    let found = run_on(&file, "search", &["4,812.50", "--attachment", "factur-x.xml"]).json();
    assert!(found["matches"][0]["text"].as_str().unwrap().contains(">4812.50<"));
    assert_eq!(read(&file, "other.xml").unwrap_err().code(), ErrorCode::NotFound);
    assert!(run_on(&pdf::pages([""]), "extract", &[]).json()["metadata"].get("attachments").is_none());
}

#[test]
fn a_portfolio_is_degraded_and_its_members_can_be_read() {
    let member = pdf::pages([text(72, 400, "First"), text(72, 400, "Second")]);
    let file = carrier(|pdf| embed(pdf, "(a.pdf)", "", &member)).catalog("/Collection << >>").bytes();
    let cover = crate::reader::extract(&file).unwrap();
    assert_eq!((warning_codes(&cover), cover.metadata.degraded), (vec![WarningCode::Portfolio], true));
    assert_eq!(read(&file, "a.pdf").unwrap(), crate::reader::extract(&member).unwrap());
    assert_eq!(run_on(&file, "extract", &["--attachment", "a.pdf", "--pages", "2"]).json()["text_content"], "Second\n");
}

#[test]
fn a_long_text_is_paged_with_nothing_added_or_lost() {
    let long = "<Line>é 1,234.56</Line>".repeat(2000);
    let file = carrier(|pdf| embed(pdf, "(long.xml)", "", &long)).bytes();
    let (mut whole, mut start) = (String::new(), Some(0));
    while let Some(page) = start {
        let pages = format!("--pages={}-", page + 1);
        let printed = run_on(&file, "extract", &["--attachment=long.xml", "--max-chars=15000", &pages]);
        assert!(printed.stdout.chars().count() <= 15_000);
        whole += printed.json()["text_content"].as_str().unwrap();
        start = printed.json()["metadata"]["next_page_range"][0].as_u64();
    }
    assert_eq!(whole, long);
}

#[test]
fn other_encodings_are_read_or_reported_and_other_files_refused() {
    let utf16: Vec<u8> = "\u{feff}Größe".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(_, &[u8]); 3] = [("(a)", &utf16), ("(b)", b"Gr\xf6\xdfe"), ("(c)", b"\x89PNG\r\n\x1a\n\0\0\0")];
    let file = carrier(|pdf| files.map(|(name, data)| embed(pdf, name, "", data)).concat()).bytes();
    assert_eq!(read(&file, "a").unwrap().text_content, "Größe");
    assert_eq!(warning_codes(&read(&file, "b").unwrap()), [WarningCode::UnmappedText]);
    assert_eq!(read(&file, "c").unwrap_err().code(), ErrorCode::NotAPdf);
}

#[test]
fn names_are_short_lines_and_each_names_one_file() {
    let names = ["(a\\nb\\033[2J)".into(), format!("({})", "n".repeat(9000)), "(twin)".into(), "(twin)".into()];
    let entries =
        |pdf: &mut Pdf| names.iter().zip(["1", "2", "3", "4"]).map(|(name, data)| embed(pdf, name, "", data)).collect();
    let file = carrier(entries).bytes();
    let listed = crate::reader::extract(&file).unwrap().metadata.attachments;
    assert!(listed.iter().all(|file| file.name.len() <= 200 && !file.name.contains(char::is_control)));
    let contents: String = listed.iter().map(|listed| read(&file, &listed.name).unwrap().text_content).collect();
    assert_eq!(contents, "1234");
}

#[test]
fn floods_loops_and_bombs_cost_little() {
    let flood = carrier(|pdf| {
        (0..1100).map(|index| embed(pdf, &format!("({index}.txt)"), "/Params << /Size 1 >>", "x")).collect()
    });
    let metadata = crate::reader::extract(&flood.bytes()).unwrap().metadata;
    assert_eq!((metadata.attachments.len(), metadata.more_attachments), (1000, true));
    assert!(chars_of(&look_up(&memory(&flood.bytes()), &Lookup::search("cover")).unwrap()) <= 8000);

    let mut looped = Pdf::new();
    let node = looped.page(text(72, 400, "Cover")).next_ref();
    looped.object(format!("<< /Kids [{node} {node}] >>"));
    looped.catalog(&format!("/Names << /EmbeddedFiles {node} >>"));
    assert_eq!(crate::reader::extract(&looped.bytes()).unwrap().text_content, "Cover\n");

    let bomb = carrier(|pdf| embed(pdf, "(bomb.txt)", "", vec![b' '; 50 << 20])).bytes();
    assert_eq!(run_on(&bomb, "extract", &["--memory=48MiB"]).json()["text_content"], "Cover\n");
    let refused = run_on(&bomb, "extract", &["--attachment=bomb.txt", "--memory=48MiB"]);
    assert!(refused.error_code() == "LIMIT_EXCEEDED" && refused.peak_rss <= 48 << 20);
}
