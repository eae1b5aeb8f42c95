//! Arithmetic on eight numbers at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, i32x8};

/// The instructions to use. Wider ones than AVX2 gain nothing, as the vectors here have 256 bits.
pub fn level() -> Level {
    let level = Level::new();
    #[cfg(target_arch = "x86_64")]
    let level = level.as_avx2().map_or(level, Level::Avx2);
    level
}

/// What follows a layer's sums.
#[derive(Debug, Clone, Copy)]
pub enum Activation {
    None,
    Relu,
    Gelu,
    Swish,
}

impl Activation {
    #[inline(always)]
    pub fn of<S: Simd>(self, x: f32x8<S>) -> f32x8<S> {
        match self {
            Self::None => x,
            Self::Relu => x.max(0.0),
            Self::Gelu => x * normal_distribution(x),
            Self::Swish => x / (exp(-x) + 1.0),
        }
    }
}

/// A fitted polynomial, which reaches 0 and 1 at ±3.6. It keeps GELU within 0.0006.
#[inline(always)]
fn normal_distribution<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    let x = x.max(-3.6).min(3.6);
    let terms = [-5.017_793_6e-7, 2.735_617_4e-5, -6.242_535e-4, 7.892_019e-3, -6.270_595e-2, 0.396_576_53];
    polynomial(x * x, terms).mul_add(x, 0.5)
}

/// Within one part in 10,000.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    let power = (x * std::f32::consts::LOG2_E).max(-100.0).min(100.0);
    let whole = power.round_ties_even();
    let scale: f32x8<S> = ((whole.to_int::<i32x8<S>>() + 127) << 23).bitcast();
    polynomial(power - whole, [0.009_618, 0.055_504, 0.240_227, std::f32::consts::LN_2, 1.0]) * scale
}

/// `terms` begin with the highest power.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x8<S>, terms: [f32; N]) -> f32x8<S> {
    let mut sum = f32x8::splat(x.simd, terms[0]);
    for &term in &terms[1..] {
        sum = sum.mul_add(x, term);
    }
    sum
}

/// The largest of `values`.
#[inline(always)]
pub fn largest<S: Simd>(simd: S, values: &[[f32; 8]]) -> f32 {
    let mut most = f32x8::splat(simd, f32::MIN);
    for values in values {
        most = most.max(f32x8::load_array_ref(simd, values));
    }
    most.reduce_max()
}
