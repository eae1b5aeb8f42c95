use crate::support::{binary, pdf};

#[test]
fn the_page_draws_every_layer_and_document_text_stays_text() {
    let attack = "</text><script>alert</script>&amp;";
    let content =
        [pdf::text(72, 400, attack), pdf::rule(72, 380, 300, 380), " 3 Tr ".into(), pdf::text(72, 300, attack)];
    let mut document = pdf::Pdf::new();
    let info = document.page(content.concat()).object(format!("<< /Title ({attack}) >>"));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, document.trailer(&format!("/Info {info}")).bytes()).unwrap();

    let html = binary::run(binary::command(["inspect"]).arg(file.path())).exited(0).stdout;
    for layer in ["text", "hidden", "rule", "block"] {
        assert!(html.contains(&format!("class=\"{layer}\"")), "{layer}");
    }
    assert_eq!(html.matches("&lt;/text&gt;&lt;script&gt;alert&lt;/script&gt;&amp;amp;").count(), 5);
    assert!(!html.contains("<script") && !html.contains("://") && html.ends_with("</html>\n"));
}

#[test]
fn blocks_have_their_kinds_and_levels() {
    let lines = [(660, "The goods are listed below."), (640, "• Oak"), (600, "Figure 1: The yard")];
    let content = pdf::text_in("F2", 14, 72, 690, "Goods") + &lines.map(|(y, line)| pdf::text(72, y, line)).concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pdf::pages([content])).unwrap();
    let html = binary::run(binary::command(["inspect"]).arg(file.path())).exited(0).stdout;
    let kinds: Vec<_> = html.split("<li><b>").skip(1).filter_map(|item| item.split('<').next()).collect();
    assert_eq!(kinds, ["Heading 1", "Paragraph", "ListItem 1", "Figure", "Caption"]);
}
