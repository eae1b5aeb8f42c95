//! Runs the content of a map or a plan piece by piece, as it is decoded. Its labels usually come last.

use super::inline_image;
use super::interpreter::Interpreter;
use crate::Result;
use crate::pdf::Resolved;
use crate::pdf::lexer::{Lexer, Token};

impl Interpreter<'_> {
    /// Appends the data of `stream` to `content`. Whenever that is full, its start is run and removed.
    pub fn decode_content(&mut self, stream: &Resolved, content: &mut Vec<u8>) -> Result<()> {
        let (document, allowance) = (self.document, self.allowance);
        let mut progress = Ok(());
        let decoded = document.decode_in_pieces(stream, content, allowance, &mut |piece| {
            let length = length_of_whole_operations(piece);
            progress = self.run(&piece[..length]);
            piece.drain(..length);
            progress.clone()
        });
        progress.and_then(|()| self.findings.tolerate(decoded).map(drop))
    }
}

/// The offset just past the last operator that is certain not to go on beyond `content`.
fn length_of_whole_operations(content: &[u8]) -> usize {
    let (mut lexer, mut length) = (Lexer::new(content), 0);
    while let Some(token) = lexer.next() {
        match token {
            Token::Keyword(b"BI") => inline_image::skip(&mut lexer),
            // These may stand inside an array or a dictionary.
            Token::Keyword(b"true" | b"false" | b"null" | b"Tc" | b"Tw") => {}
            Token::Keyword(_) if !lexer.rest().is_empty() => length = lexer.position(),
            _ => {}
        }
    }
    length
}
