//! Writes files whose structure is the point: with object streams, with holes, or with a page tree of any shape.

use std::collections::BTreeMap;

use crate::support::pdf::deflate;

/// A file with a cross-reference stream. Object 1 is the catalog.
pub struct Writer {
    /// The parts of the file by offset, with zeros between them.
    pub pieces: Vec<(u64, Vec<u8>)>,
    pub size: u64,
    /// The kind and the place of each object.
    pub entries: BTreeMap<usize, (u8, u64)>,
}

impl Writer {
    /// A file whose page tree has its root in object 2.
    pub fn new() -> Self {
        let mut writer = Self { pieces: Vec::new(), size: 0, entries: BTreeMap::new() };
        writer.write("%PDF-1.7\n");
        writer.object(1, "<< /Type /Catalog /Pages 2 0 R >>");
        writer
    }

    fn write(&mut self, bytes: impl AsRef<[u8]>) {
        match self.pieces.last_mut() {
            Some((start, piece)) if *start + piece.len() as u64 == self.size => piece.extend(bytes.as_ref()),
            _ => self.pieces.push((self.size, bytes.as_ref().to_vec())),
        }
        self.size += bytes.as_ref().len() as u64;
    }

    fn begin(&mut self, number: usize, text: &str) {
        self.entries.insert(number, (1, self.size));
        self.write(format!("{number} 0 obj\n{text}\n"));
    }

    pub fn object(&mut self, number: usize, body: &str) {
        self.begin(number, &format!("{body}\nendobj"));
    }

    pub fn stream(&mut self, number: usize, entries: &str, data: impl AsRef<[u8]>) {
        self.begin(number, &format!("<< /Length {} {entries} >>\nstream", data.as_ref().len()));
        self.write(data);
        self.write("\nendstream\nendobj\n");
    }

    /// An image whose data is a hole.
    pub fn image(&mut self, number: usize, length: u64) {
        self.begin(number, &format!("<< /Subtype /Image /Width {length} /Height 1 /Length {length} >>\nstream"));
        self.size += length;
        self.write("\nendstream\nendobj\n");
    }

    pub fn object_stream(&mut self, number: usize, entries: &str, members: &[(usize, &str)]) {
        let (mut index, mut bodies) = (String::new(), String::new());
        for &(member, body) in members {
            index += &format!("{member} {} ", bodies.len());
            bodies += &format!("{body} ");
            self.entries.insert(member, (2, number as u64));
        }
        let (count, first) = (members.len(), index.len());
        let entries = format!("/Type /ObjStm /N {count} /First {first} /Filter /FlateDecode {entries}");
        self.stream(number, &entries, deflate((index + &bodies).as_bytes()));
    }

    /// A tree over the objects `pages`, with at most `fan_out` kids a node. New nodes are numbered from `next`.
    pub fn page_tree(&mut self, pages: impl Iterator<Item = usize>, fan_out: usize, mut next: usize) {
        let mut level: Vec<(usize, usize)> = pages.map(|page| (page, 1)).collect();
        while level[0].0 != 2 {
            let is_root = level.len() <= fan_out;
            let nodes = level.chunks(fan_out).map(|kids| {
                next += 1;
                let number = if is_root { 2 } else { next - 1 };
                let count: usize = kids.iter().map(|(_, count)| count).sum();
                let kids: Vec<String> = kids.iter().map(|(kid, _)| format!("{kid} 0 R")).collect();
                self.object(number, &format!("<< /Type /Pages /Count {count} /Kids [{}] >>", kids.join(" ")));
                (number, count)
            });
            level = nodes.collect();
        }
    }

    /// Writes the cross-reference stream, with `trailer` in its dictionary.
    pub fn close(&mut self, trailer: &str) {
        let (start, size) = (self.size, self.entries.keys().last().unwrap() + 1);
        let rows = (0..size).map(|number| self.entries.get(&number).copied().unwrap_or_default());
        let rows: Vec<u8> = rows.flat_map(|(kind, place)| [kind].into_iter().chain(place.to_be_bytes())).collect();
        self.stream(size, &format!("/Type /XRef /Size {size} /W [1 8 0] /Root 1 0 R {trailer}"), rows);
        self.write(format!("startxref\n{start}\n%%EOF\n"));
    }

    pub fn bytes(mut self) -> Vec<u8> {
        self.close("");
        let mut file = vec![0; self.size as usize];
        for (start, piece) in self.pieces {
            file[start as usize..][..piece.len()].copy_from_slice(&piece);
        }
        file
    }
}

/// A page with Helvetica as `/F1`, and with the object `content` as its content.
pub fn page(content: usize) -> String {
    let font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
    format!("<< /Type /Page /Contents {content} 0 R /Resources << /Font << /F1 {font} >> >> >>")
}
