//! Keeps document text from being read as markup, with as few backslashes as that takes.

/// These stand at the ends of struck-out and linked text. Document text has no control characters to forge them with.
pub(super) const STRIKE: char = '\u{1}';
pub(super) const LINK_START: char = '\u{2}';
pub(super) const LINK_END: char = '\u{3}';

/// Where text is written, which decides what else could be markup.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TextPlace {
    /// Where a block could begin: on a new line, or after a list marker.
    LineStart,
    Heading,
    Cell,
}

/// Whether `byte` can be markup inside a line. With no branch and no table, the compiler tests sixteen at once.
#[inline(always)]
fn is_special(byte: u8) -> bool {
    b"`*_~<&|#".iter().fold((byte < 4) | (b'['..=b']').contains(&byte), |found, &special| found | (byte == special))
}

/// Appends the one line `text` so that it renders as itself, and [`STRIKE`] as `~~`.
pub(super) fn write(text: &str, place: TextPlace, out: &mut String) {
    let mut text = text.trim_start_matches(' ');
    if place == TextPlace::LineStart
        && let Some(offset) = block_marker(text)
    {
        out.extend([&text[..offset], "\\", &text[offset..=offset]]);
        text = &text[offset + 1..];
    }
    let bytes = text.as_bytes();
    let (mut done, mut in_link) = (0, false);
    while let Some(offset) = first_special(&bytes[done..]) {
        let start = done + offset;
        let end = start + bytes[start..].iter().take_while(|&&byte| byte == bytes[start]).count();
        out.push_str(&text[done..start]);
        let run = &text[start..end];
        in_link = run.starts_with(LINK_START) || in_link && !run.starts_with(LINK_END);
        if in_link && run.starts_with(['[', ']']) {
            out.extend(run.chars().flat_map(|c| ['\\', c]));
        } else {
            write_run(&text[..start], run, &text[end..], place, out);
        }
        done = end;
    }
    out.push_str(&text[done..]);
}

fn first_special(bytes: &[u8]) -> Option<usize> {
    let is_plain = |group: &[u8; 16]| group.iter().fold(0, |found, &byte| found | u8::from(is_special(byte))) == 0;
    let groups = bytes.as_chunks().0;
    let plain = groups.iter().take_while(|group| is_plain(group)).count();
    if plain == groups.len() && bytes.last_chunk().is_some_and(is_plain) {
        return None;
    }
    Some(16 * plain + bytes[16 * plain..].iter().position(|&byte| is_special(byte))?)
}

/// Appends `run`, which is one special character, perhaps repeated.
fn write_run(before: &str, run: &str, after: &str, place: TextPlace, out: &mut String) {
    let special = char::from(run.as_bytes()[0]);
    let is_markup = match special {
        STRIKE => return out.push_str("~~"),
        // An entity, so that even a plain search finds no forged page marker.
        '<' if !after.is_empty() && !after.starts_with(|c: char| c.is_ascii_digit() || " =.$".contains(c)) => {
            return out.extend(std::iter::repeat_n("&lt;", run.len()));
        }
        '*' | '_' | '~' => {
            let is_spaced = before.ends_with(' ') && (after.is_empty() || after.starts_with(' '));
            let is_in_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
            let partners = [special, if special == '~' { STRIKE } else { special }];
            let has_partner = || before.rfind(partners).is_some() || after.contains(partners);
            !(is_spaced || special == '_' && is_in_word) && has_partner()
        }
        '\\' => run.len() > 1 || !after.starts_with(|c: char| c.is_alphanumeric() || c == ' '),
        ']' => after.starts_with(['(', ':']),
        '&' => after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';'),
        '|' => place == TextPlace::Cell,
        '#' => place == TextPlace::Heading && after.is_empty(),
        '`' => true,
        _ => false,
    };
    if is_markup { out.extend(run.chars().flat_map(|c| ['\\', c])) } else { out.push_str(run) }
}

/// The offset of the character that would make `line` a heading, quote, list, rule, fence or table row.
fn block_marker(line: &str) -> Option<usize> {
    let stands_alone = |rest: &str| rest.is_empty() || rest.starts_with(' ');
    let is_marker = match line.chars().next()? {
        '>' | '|' => true,
        '#' => stands_alone(line.trim_start_matches('#')),
        '~' => line.starts_with("~~~"),
        first @ ('-' | '+' | '*' | '_') => stands_alone(&line[1..]) || line.chars().all(|c| c == first || c == ' '),
        _ => return list_number_length(line).map(|length| length - 1),
    };
    is_marker.then_some(0)
}

/// The length of the `12.` or `12)` with which `line` would begin a numbered list.
pub(super) fn list_number_length(line: &str) -> Option<usize> {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = line[digits..].strip_prefix(['.', ')'])?;
    ((1..=9).contains(&digits) && (rest.is_empty() || rest.starts_with([' ', '\n']))).then_some(digits + 1)
}
