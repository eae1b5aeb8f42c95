//! One self-contained HTML page that draws what the extractor saw.

use std::fmt::{self, Write as _};
use std::io::Write;
use std::ops::ControlFlow;

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;

use super::{BlockKind, DocumentInfo, ExtractedPage, Notice, Sink, Wants, Warning, write_failed};
use crate::Result;
use crate::content::{Marks, Run};
use crate::document::{Role, Structure};
use crate::geometry::{Matrix, Rect};
use crate::ocr::Recognition;
use crate::page::Page;

/// The styles and the toggles, which need no script.
const HEAD: &str = include_str!("inspect.html");

/// A [`Sink`] that writes the HTML page to `out`. It is complete when the run ends.
pub struct Inspector<W> {
    out: W,
}

impl<W: Write> Inspector<W> {
    pub fn new(out: W) -> Self {
        Self { out }
    }

    fn write(&mut self, draw: impl FnOnce(&mut String) -> fmt::Result) -> Result<()> {
        let mut html = String::new();
        draw(&mut html).expect("writing to a string succeeds");
        self.out.write_all(html.as_bytes()).and_then(|()| self.out.flush()).map_err(write_failed)
    }
}

impl<W: Write> Sink for Inspector<W> {
    fn wants(&self) -> Wants {
        Wants { structure: true, hidden_text: true, marks: true, may_end_early: false }
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        let title = info.title.as_deref().unwrap_or("Untitled document");
        self.write(|html| {
            writeln!(html, "{HEAD}<h1>{} <small>{} pages</small></h1>", EscapedText(title), info.page_count)
        })
    }

    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>> {
        self.write(|html| section(&page, html)).map(ControlFlow::Continue)
    }

    fn end(&mut self, notices: &[Notice]) -> Result<()> {
        self.write(|html| warnings(notices, html).and_then(|()| writeln!(html, "</body></html>")))
    }
}

fn section(extracted: &ExtractedPage, html: &mut String) -> fmt::Result {
    let page = &extracted.page;
    let label =
        extracted.structure.label.as_ref().map(|label| format!(" <small>printed as {}</small>", EscapedText(label)));
    writeln!(html, "<h2>Page {}{}</h2>", extracted.number, label.unwrap_or_default())?;
    warnings(&extracted.notices, html)?;
    writeln!(html, r#"<section><svg viewBox="0 0 {} {}">"#, page.width, page.height)?;
    extracted.recognition.iter().try_for_each(|recognition| draw_scan(recognition, html))?;
    if let Some(marks) = &extracted.marks {
        draw_marks(marks, html)?;
    }
    draw_layout(page, &extracted.structure, html)?;
    writeln!(html, "</svg><ol>")?;
    list_blocks(page, &extracted.structure, html)?;
    if let Some(hidden) = extracted.hidden_text.as_deref().filter(|text| !text.is_empty()) {
        writeln!(html, r#"<li class="hidden"><b>hidden</b><p>{}</p></li>"#, EscapedText(hidden))?;
    }
    writeln!(html, "</ol></section>")
}

fn warnings(notices: &[Notice], html: &mut String) -> fmt::Result {
    let mut lines = notices.iter().map(|notice| Warning::new(notice, None).to_string());
    lines.try_for_each(|line| writeln!(html, r#"<p class="warning">{}</p>"#, EscapedText(&line)))
}

/// The picture that was read, turned upright, with a highlight on each word that is the stronger the less sure it is.
fn draw_scan(recognition: &Recognition, html: &mut String) -> fmt::Result {
    let (Matrix { a, b, c, d, e, f }, [width, height]) = (recognition.to_upright(), recognition.displayed);
    if let Some(png) = &recognition.png {
        write!(html, r#"<image class="scan" width="{width}" height="{height}" preserveAspectRatio="none" "#)?;
        let data = Base64Display::new(png, &STANDARD);
        writeln!(html, r#"transform="matrix({a} {b} {c} {d} {e} {f})" href="data:image/png;base64,{data}"/>"#)?;
    }
    for &(bbox, confidence) in recognition.words.iter().filter(|(_, confidence)| *confidence < 0.95) {
        let (place, opacity) = (SvgPlace(bbox), 1.0 - confidence);
        writeln!(html, r#"<rect class="doubt" {place} opacity="{opacity:.2}"><title>{confidence:.2}</title></rect>"#)?;
    }
    Ok(())
}

fn draw_marks(marks: &Marks, html: &mut String) -> fmt::Result {
    for fill in &marks.fills {
        let [red, green, blue] = fill.color.unwrap_or([200; 3]);
        writeln!(html, r#"<rect class="fill" {} fill="rgb({red} {green} {blue})"/>"#, SvgPlace(fill.rect))?;
    }
    for (class, rects) in [("image", &marks.images), ("drawing", &marks.drawings), ("rule", &marks.rules)] {
        rects.iter().try_for_each(|&rect| writeln!(html, r#"<rect class="{class}" {}/>"#, SvgPlace(rect)))?;
    }
    for (class, runs) in [("text", &marks.runs), ("hidden", &marks.hidden_runs)] {
        runs.iter().try_for_each(|run| draw_run(marks, run, class, html))?;
    }
    Ok(())
}

/// Draws each word stretched to its true extent, since the page's own fonts are not at hand.
fn draw_run(marks: &Marks, run: &Run, class: &str, html: &mut String) -> fmt::Result {
    let bold = if run.style.bold { " bold" } else { "" };
    let italic = if run.style.italic { " italic" } else { "" };
    let (size, degrees) = (run.size, run.direction.degrees());
    write!(html, r#"<g class="{class}{bold}{italic}" font-size="{size:.2}" transform="rotate({degrees})">"#)?;
    let pieces = marks.glyphs_of(run).split(|glyph| glyph.character.is_whitespace());
    for word in pieces.flat_map(|piece| piece.chunk_by(|a, b| (b.left - a.right).abs() < 0.15 * size)) {
        let (left, right) = (word[0].left, word[word.len() - 1].right);
        let text: String = word.iter().map(|glyph| glyph.character).collect();
        write!(html, r#"<text x="{left:.2}" y="{:.2}" textLength="{:.2}" "#, run.baseline, (right - left).max(0.0))?;
        write!(html, r#"lengthAdjust="spacingAndGlyphs">{}</text>"#, EscapedText(&text))?;
    }
    writeln!(html, "</g>")
}

fn draw_layout(page: &Page, structure: &Structure, html: &mut String) -> fmt::Result {
    for table in &page.tables {
        for cell in &table.cells {
            let class = if cell.row < table.header_rows { "cell head" } else { "cell" };
            let (place, text) = (SvgPlace(cell.bbox), EscapedText(&table.text[cell.text.clone()]));
            let (row, column) = (cell.row, cell.column);
            writeln!(html, r#"<rect class="{class}" {place}><title>row {row}, col {column}: {text}</title></rect>"#)?;
        }
    }
    for (number, (_, block)) in (1..).zip(structure.blocks()) {
        let frame = block.bbox.grown(1.5);
        write!(html, r#"<g class="block"><rect {}/>"#, SvgPlace(frame))?;
        writeln!(html, r#"<text x="{:.2}" y="{:.2}">{number}</text></g>"#, frame.x0 - 2.0, frame.y0 + 7.0)?;
    }
    Ok(())
}

fn list_blocks(page: &Page, structure: &Structure, html: &mut String) -> fmt::Result {
    for (role, block) in structure.blocks() {
        let level = role.level().map(|level| format!(" {level}")).unwrap_or_default();
        write!(html, "<li><b>{:?}{level}</b>", BlockKind::from(role))?;
        if let Role::Table(index) = role {
            let table = &page.tables[index];
            write!(html, "{}<table>", if table.continues { " continued" } else { "" })?;
            for row in table.cells.chunk_by(|a, b| a.row == b.row) {
                let tag = if row[0].row < table.header_rows { "th" } else { "td" };
                write!(html, "<tr>")?;
                for cell in row {
                    let (rows, columns, text) =
                        (cell.row_span, cell.column_span, EscapedText(&table.text[cell.text.clone()]));
                    write!(html, r#"<{tag} rowspan="{rows}" colspan="{columns}">{text}</{tag}>"#)?;
                }
            }
            writeln!(html, "</table></li>")?;
        } else {
            writeln!(html, r#"<p dir="auto">{}</p></li>"#, EscapedText(&page.text[block.text.clone()]))?;
        }
    }
    Ok(())
}

/// The attributes that place an SVG rectangle. One of no thickness would not be drawn.
struct SvgPlace(Rect);

impl fmt::Display for SvgPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.0.width().max(0.1), self.0.height().max(0.1));
        write!(f, r#"x="{:.2}" y="{:.2}" width="{width:.2}" height="{height:.2}""#, self.0.x0, self.0.y0)
    }
}

/// Document text as the content of an element.
struct EscapedText<'a>(&'a str);

impl fmt::Display for EscapedText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            _ => f.write_char(c),
        })
    }
}
