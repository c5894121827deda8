//! Dense arithmetic on 6-vectors and 6x6 blocks.

use crate::simd::Doubles;

/// A linear part, then an angular part.
pub(crate) type Six = [f64; 6];

/// A matrix, by rows.
pub(crate) type Block = [Six; 6];

#[inline(always)]
pub(crate) fn dot(a: &Six, b: &Six) -> f64 {
    a.times(*b).sum()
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
pub(super) fn apply_transposed<D: Doubles>(block: &Block, vector: &Six) -> D {
    let even = D::load(&block[0]).scaled(vector[0]).plus(D::load(&block[2]).scaled(vector[2]));
    let odd = D::load(&block[1]).scaled(vector[1]).plus(D::load(&block[3]).scaled(vector[3]));
    even.plus(odd).plus(D::load(&block[4]).scaled(vector[4])).plus(D::load(&block[5]).scaled(vector[5]))
}

/// `target -= leftᵀ * right`.
#[inline(always)]
pub(super) fn subtract_product<D: Doubles>(target: &mut Block, left: &Block, right: &Block) {
    let mut sums = load::<D>(target);
    for (left, right) in left.iter().zip(right) {
        let right = D::load(right);
        for i in 0..6 {
            sums[i] = sums[i].minus(right.scaled(left[i]));
        }
    }
    store(sums, target);
}

#[inline(always)]
pub(super) fn load<D: Doubles>([a, b, c, d, e, f]: &Block) -> [D; 6] {
    [D::load(a), D::load(b), D::load(c), D::load(d), D::load(e), D::load(f)]
}

#[inline(always)]
pub(super) fn store<D: Doubles>([a, b, c, d, e, f]: [D; 6], block: &mut Block) {
    *block = [a.to_array(), b.to_array(), c.to_array(), d.to_array(), e.to_array(), f.to_array()];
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
                let next = $k + 1;
                for i in next..6 {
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
    pub fn forward_block<D: Doubles>(&self, block: &mut Block) {
        let mut rows = load::<D>(block);
        for k in 0..5 {
            for i in k + 1..6 {
                rows[i] = rows[i].minus(rows[k].scaled(self.upper[k][i]));
            }
        }
        store(rows, block);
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
