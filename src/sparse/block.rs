//! Dense arithmetic on 6-vectors and 6x6 blocks, in loops that the compiler vectorizes.

use std::array::from_fn;

/// A linear part, then an angular part.
pub(crate) type Six = [f64; 6];

/// A matrix, by rows.
pub(crate) type Block = [Six; 6];

#[inline(always)]
pub(crate) fn dot(a: &Six, b: &Six) -> f64 {
    let pairs: [f64; 2] = from_fn(|i| a[i] * b[i] + a[i + 2] * b[i + 2] + a[i + 4] * b[i + 4]);
    pairs[0] + pairs[1]
}

/// `sum += factor * vector`.
#[inline(always)]
pub(crate) fn add_scaled(sum: &mut Six, vector: &Six, factor: f64) {
    for i in 0..6 {
        sum[i] += vector[i] * factor;
    }
}

/// `blockᵀ * vector`.
#[inline(always)]
pub(super) fn apply_transposed(block: &Block, vector: &Six) -> Six {
    let (mut even, mut odd) = ([0.0; 6], [0.0; 6]);
    for i in 0..6 {
        even[i] = block[0][i] * vector[0] + block[2][i] * vector[2] + block[4][i] * vector[4];
        odd[i] = block[1][i] * vector[1] + block[3][i] * vector[3] + block[5][i] * vector[5];
    }
    add_scaled(&mut even, &odd, 1.0);
    even
}

/// `target -= leftᵀ * right`.
#[inline(always)]
pub(super) fn subtract_product(target: &mut Block, left: &Block, right: &Block) {
    for (i, row) in target.iter_mut().enumerate() {
        let mut sum = *row;
        for k in 0..6 {
            for j in 0..6 {
                sum[j] -= left[k][i] * right[k][j];
            }
        }
        *row = sum;
    }
}

/// A diagonal block as LDLᵀ, where L has ones on its diagonal.
#[derive(Clone, Copy, Default)]
pub(super) struct Pivot {
    /// Lᵀ. Only the part above the diagonal means anything.
    upper: Block,
    /// D⁻¹.
    pub reciprocals: Six,
}

impl Pivot {
    /// Factors `block`, raising each pivot to its floor. Returns whether none needed raising.
    #[inline(always)]
    pub fn factor(&mut self, block: &Block, floors: &Six) -> bool {
        let mut rows = *block;
        let mut definite = true;
        macro_rules! eliminate {
            ($($k:literal)*) => {$(
                let row = rows[$k];
                let positive = row[$k] > floors[$k];
                definite &= positive;
                let reciprocal = 1.0 / if positive { row[$k] } else { floors[$k] };
                self.reciprocals[$k] = reciprocal;
                for i in $k + 1..6 {
                    let multiplier = row[i] * reciprocal;
                    self.upper[$k][i] = multiplier;
                    for j in i..6 {
                        rows[i][j] -= multiplier * row[j];
                    }
                }
            )*};
        }
        // Spelled out so that every index is a constant and the block stays in registers.
        eliminate!(0 1 2 3 4 5);
        definite
    }

    /// Replaces `block` by `L⁻¹ * block`.
    #[inline(always)]
    pub fn forward_block(&self, block: &mut Block) {
        for i in 1..6 {
            let mut row = block[i];
            for (done, multipliers) in block.iter().zip(&self.upper).take(i) {
                add_scaled(&mut row, done, -multipliers[i]);
            }
            block[i] = row;
        }
    }

    /// `L⁻¹ * vector`.
    #[inline(always)]
    pub fn forward(&self, [a, b, c, d, e, f]: Six) -> Six {
        let u = &self.upper;
        let b = b - u[0][1] * a;
        let c = c - u[0][2] * a - u[1][2] * b;
        let d = d - u[0][3] * a - u[1][3] * b - u[2][3] * c;
        let e = e - u[0][4] * a - u[1][4] * b - u[2][4] * c - u[3][4] * d;
        [a, b, c, d, e, f - u[0][5] * a - u[1][5] * b - u[2][5] * c - u[3][5] * d - u[4][5] * e]
    }

    /// `L⁻ᵀ * vector`.
    #[inline(always)]
    pub fn backward(&self, [a, b, c, d, e, f]: Six) -> Six {
        let u = &self.upper;
        let e = e - u[4][5] * f;
        let d = d - u[3][5] * f - u[3][4] * e;
        let c = c - u[2][5] * f - u[2][4] * e - u[2][3] * d;
        let b = b - u[1][5] * f - u[1][4] * e - u[1][3] * d - u[1][2] * c;
        [a - u[0][5] * f - u[0][4] * e - u[0][3] * d - u[0][2] * c - u[0][1] * b, b, c, d, e, f]
    }
}
