//! Compares both networks with what `rten`, a general runtime that computes in 32 bits, makes of the same files.

use std::path::PathBuf;

use rten_onnx::onnx::ModelProto;

use super::{Detector, Recogniser, Tensor};

fn file(kind: &str) -> Vec<u8> {
    let folder = PathBuf::from(std::env::var_os("PDF_PARSER_MODELS").expect("PDF_PARSER_MODELS names the models"));
    std::fs::read(folder.join(format!("PP-OCRv6_{kind}_small.onnx"))).unwrap()
}

/// Seven-segment digits, in rows of 48 pixels.
fn digits(width: usize, height: usize) -> Tensor {
    const SEGMENTS: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
    let boxes = [
        (4, 10, 18, 13),
        (15, 10, 18, 25),
        (15, 23, 18, 38),
        (4, 35, 18, 38),
        (4, 23, 7, 38),
        (4, 10, 7, 25),
        (4, 23, 18, 26),
    ];
    let level = |at: usize| {
        let (x, y) = (at % width, at / width);
        let lit = boxes.iter().enumerate().filter(|(bit, _)| SEGMENTS[(x / 22 * 7 + y / 48) % 10] >> bit & 1 == 1);
        let is_ink =
            lit.into_iter().any(|(_, &(x0, y0, x1, y1))| (x0..x1).contains(&(x % 22)) && (y0..y1).contains(&(y % 48)));
        if is_ink && (22..width - 30).contains(&x) { 30 } else { 235 }
    };
    Tensor::of_levels(width, &(0..width * height).map(level).collect::<Vec<u8>>())
}

fn reference(kind: &str, grey: &Tensor) -> Vec<f32> {
    let input = rten::Value::from_shape([1, 3, grey.height, grey.width], grey.values().repeat(3)).unwrap();
    let output = rten::Model::load(file(kind)).unwrap().run_one(input.into(), None).unwrap();
    match kind {
        "det" => output.into_shape_vec::<f32, 4>().unwrap().1,
        _ => output.into_shape_vec::<f32, 3>().unwrap().1,
    }
}

#[test]
fn the_detector_agrees_with_rten() {
    let picture = digits(320, 192);
    let ours = Detector::load(ModelProto::parse_buf(&file("det")).unwrap()).unwrap().apply(&picture);
    let theirs = reference("det", &picture);
    let marked = theirs.iter().filter(|&&probability| probability > 0.5).count();
    let differing = ours.values().iter().zip(&theirs).filter(|&(&odds, &other)| (odds > 0.0) != (other > 0.5)).count();
    assert!(marked > 5_000 && differing * 25 < marked, "{differing} of {marked}");
}

#[test]
fn the_recogniser_agrees_with_rten() {
    let line = digits(328, Recogniser::HEIGHT);
    let steps = Recogniser::load(ModelProto::parse_buf(&file("rec")).unwrap()).unwrap().apply(&line);
    let theirs = reference("rec", &line);
    let mut read = 0;
    for (ours, theirs) in steps.iter().zip(theirs.chunks(theirs.len() / steps.len())) {
        let blank: f32 = ours.iter().filter(|guess| guess.character.is_none()).map(|guess| guess.probability).sum();
        let best = theirs.iter().copied().fold(0.0, f32::max);
        assert!((ours[0].probability - best).abs() < 0.15 && (blank - theirs[0]).abs() < 0.15, "{ours:?}: {best}");
        read += usize::from(ours[0].character.is_some_and(|it| it.is_ascii_digit()));
    }
    assert!(read >= 10, "{read}");
}
