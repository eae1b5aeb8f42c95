//! The two PP-OCRv6 networks, run forward.
//!
//! The model files give the weights, and the code here the shape: a general runtime would spend most of its time on
//! rearranging tensors and on multiplying in 32 bits. Nine tenths of the work is in [`dense`].

mod backbone;
mod dense;
mod detector;
mod layers;
mod recogniser;
#[cfg(all(test, feature = "reference"))]
mod reference;
mod tensor;
mod vector;
mod weights;

pub use detector::Detector;
pub use recogniser::{Guess, Recogniser};
pub use tensor::{Tensor, free_spare_buffers};
pub use vector::level;
