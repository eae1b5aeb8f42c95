//! Decisions by the weight of evidence.

/// The sum of the weights of the features that are present.
///
/// A decision is one such table, in which a row names a feature and says how much it counts.
pub fn weigh<const N: usize>(features: [(bool, i8); N]) -> i32 {
    features.into_iter().map(|(is_present, weight)| i32::from(is_present) * i32::from(weight)).sum()
}
