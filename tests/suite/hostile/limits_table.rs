//! Keeps the table of limits in the docs in step with the code.

/// The setting and the name in a line of `limits.rs` that defines a limit.
fn definition(line: &str) -> Option<(usize, &str)> {
    let (name, max) = line.split_once("name: \"")?.1.split_once("\", max: ")?;
    let mut numbers = max.trim_end_matches(" };").split(" << ").map(|number| number.replace('_', "").parse().unwrap());
    let first: usize = numbers.next()?;
    Some((first << numbers.next().unwrap_or(0), name))
}

#[test]
fn the_docs_list_every_limit_with_its_setting() {
    let rows = include_str!("../../../docs/limits.md").lines().filter_map(|line| {
        let mut cells = line.strip_prefix('|')?.split('|').map(str::trim);
        Some((cells.next()?.replace(',', "").parse::<usize>().ok()?, cells.next()?))
    });
    let code = include_str!("../../../src/limits.rs");
    let defined: Vec<_> = code.lines().filter_map(definition).collect();
    assert_eq!(defined.len(), code.matches("pub const ").count());
    assert_eq!(rows.collect::<Vec<_>>(), defined);
}
