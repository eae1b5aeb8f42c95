//! Works out the two ends of the function that turns the tints of spot colours into an ordinary colour.

use crate::Result;
use crate::budget::Allowance;
use crate::content::lookup::numbers;
use crate::pdf::lexer::{Lexer, Token};
use crate::pdf::{Dictionary, Document, Object, Resolved, items};

/// What the specification allows on a calculator's stack.
const STACK: usize = 100;
/// A function that only scales and mixes inks has far fewer tokens.
const LONGEST_PROGRAM: usize = 2_000;

/// The outputs of `function` when its `inputs` are all 0, and when they are all 1, if it is of a usual kind.
pub(super) fn ends(
    document: &Document,
    function: &Resolved,
    inputs: usize,
    allowance: &Allowance,
) -> Result<Option<[Vec<f64>; 2]>> {
    let Some(dict) = function.dict().filter(|_| inputs <= STACK) else { return Ok(None) };
    let kind = document.number(dict, b"FunctionType")?;
    if kind == Some(2.0) {
        return ends_of_exponential(document, dict).map(Some);
    }
    if kind == Some(3.0) {
        return ends_of_stitched(document, dict);
    }
    if function.as_stream().is_none() {
        return Ok(None);
    }
    let mut data = Vec::new();
    document.decode(function, &mut data, allowance)?;
    allowance.give_back(data.capacity());
    let [none, full] = match kind {
        Some(0.0) => outer_samples(document, dict, &data)?,
        _ => [0.0, 1.0].map(|tint| calculate(&data, vec![tint; inputs])),
    };
    Ok(none.zip(full).map(Into::into))
}

fn ends_of_exponential(document: &Document, dict: &Dictionary) -> Result<[Vec<f64>; 2]> {
    let end = |key, default| numbers(document, dict, key).map(|end| if end.is_empty() { vec![default] } else { end });
    Ok([end(b"C0", 0.0)?, end(b"C1", 1.0)?])
}

/// The start of the first part and the end of the last, if they are exponential and run forwards.
fn ends_of_stitched(document: &Document, dict: &Dictionary) -> Result<Option<[Vec<f64>; 2]>> {
    let parts = document.get(dict, b"Functions")?;
    let ends_of = |part: Option<&Object>| match document.resolve(part.unwrap_or(&Object::Null))?.dict() {
        Some(part) if document.number(part, b"FunctionType")? == Some(2.0) => {
            ends_of_exponential(document, part).map(Some)
        }
        _ => Ok(None),
    };
    let is_forwards = numbers(document, dict, b"Encode")?.chunks(2).all(|range| range == [0.0, 1.0]);
    let outer = ends_of(items(parts.as_deref()).first())?.zip(ends_of(items(parts.as_deref()).last())?);
    Ok(outer.filter(|_| is_forwards).map(|([start, _], [_, end])| [start, end]))
}

/// The first and the last sample of a table that runs in the usual direction.
fn outer_samples(document: &Document, dict: &Dictionary, data: &[u8]) -> Result<[Option<Vec<f64>>; 2]> {
    let ranges = numbers(document, dict, if dict.has(b"Decode") { &b"Decode"[..] } else { b"Range" })?;
    let ranges = ranges.as_chunks().0;
    let count = numbers(document, dict, b"Size")?.iter().product::<f64>() as usize;
    let is_forwards = numbers(document, dict, b"Encode")?.iter().step_by(2).all(|&start| start == 0.0);
    let bytes = match document.number(dict, b"BitsPerSample")? {
        Some(bits @ (8.0 | 16.0)) if is_forwards => bits as usize / 8,
        _ => return Ok([None, None]),
    };
    Ok([0, count.saturating_sub(1)].map(|index| {
        let sample = data.chunks_exact((bytes * ranges.len()).max(1)).nth(index)?;
        // The first byte of a value tells as much as a colour needs.
        let value = |(&byte, [low, high]): (&u8, &[f64; 2])| low + (high - low) * f64::from(byte) / 255.0;
        Some(sample.iter().step_by(bytes).zip(ranges).map(value).collect())
    }))
}

/// Runs a PostScript function that has no conditions.
fn calculate(program: &[u8], mut stack: Vec<f64>) -> Option<Vec<f64>> {
    for token in Lexer::new(program).skip(1).take(LONGEST_PROGRAM) {
        match token {
            Token::Integer(number) => stack.push(number as f64),
            Token::Real(number) => stack.push(number),
            Token::Keyword(b"}") => return Some(stack),
            Token::Keyword(operator) => operate(operator, &mut stack)?,
            _ => return None,
        }
        (stack.len() <= STACK).then_some(())?;
    }
    None
}

fn operate(operator: &[u8], stack: &mut Vec<f64>) -> Option<()> {
    let last = stack.pop()?;
    match operator {
        b"pop" => {}
        b"cvr" => stack.push(last),
        b"neg" => stack.push(-last),
        b"dup" => stack.extend([last; 2]),
        b"index" => stack.push(*stack.iter().rev().nth(last as usize)?),
        b"copy" => stack.extend_from_within(stack.len().checked_sub(last as usize)?..),
        _ => {
            let before = stack.pop()?;
            match operator {
                b"exch" => stack.extend([last, before]),
                b"add" => stack.push(before + last),
                b"sub" => stack.push(before - last),
                b"mul" => stack.push(before * last),
                b"div" => stack.push(before / last),
                b"roll" => {
                    let start = stack.len().checked_sub(before as usize)?;
                    let turns = (last as i64).checked_rem_euclid((stack.len() - start) as i64)?;
                    stack[start..].rotate_right(turns as usize);
                }
                _ => return None,
            }
        }
    }
    Some(())
}
