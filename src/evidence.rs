//! Decisions by the weight of evidence.

use std::iter::Sum;

/// The sum of the weights of the features that are present.
///
/// A decision is one such table, in which a row names a feature and says how much it counts.
pub fn weigh<Weight: Default + Sum, const N: usize>(features: [(bool, Weight); N]) -> Weight {
    features.into_iter().map(|(is_present, weight)| if is_present { weight } else { Weight::default() }).sum()
}
