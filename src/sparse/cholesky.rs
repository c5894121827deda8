//! The LDLᵀ factorization of a positive definite block matrix, column by column from the left.

use super::Pattern;
use super::block::{Block, Pivot, Six, apply_transposed, load, store, subtract_product};
use crate::simd::{Doubles, Kernel, Lanes, Simd};

/// A pivot below this share of its diagonal entry is rounding noise.
const LEAST_PIVOT: f64 = 1e-15;

/// Call `analyze` for a graph. Then, for each matrix on it: `clear`, add its terms, `factor`, and `solve`.
#[derive(Clone, Default)]
pub(crate) struct Cholesky {
    pattern: Pattern,
    diagonal: Vec<Block>,
    /// One for each entry of `Pattern::later`. Its rows belong to the node that is eliminated first.
    couplings: Vec<Block>,
    pivots: Vec<Pivot>,
}

impl Cholesky {
    /// See `Pattern::analyze`. After `None`, only `analyze` may be called.
    pub fn analyze(&mut self, nodes: usize, edges: impl Iterator<Item = [u32; 2]> + Clone, limit: u64) -> Option<u64> {
        let work = self.pattern.analyze(nodes, edges, limit)?;
        self.diagonal.resize(nodes, Block::default());
        self.pivots.resize(nodes, Pivot::default());
        self.couplings.resize(self.pattern.later.len(), Block::default());
        Some(work)
    }

    /// Sets the matrix to zero.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.diagonal.fill(Block::default());
        self.couplings.fill(Block::default());
    }

    #[inline(always)]
    pub fn diagonal_mut(&mut self, node: usize) -> &mut Block {
        &mut self.diagonal[node]
    }

    /// Adds `weight * row * rowᵀ` for each term. A row has a part for each end of the edge with this index.
    #[inline(always)]
    pub fn add_outer<'a, D: Doubles>(&mut self, edge: usize, terms: impl Iterator<Item = (&'a [Six; 2], f64)> + Clone) {
        let ends = self.pattern.edges[edge];
        for (side, end) in ends.into_iter().enumerate() {
            if let Some(block) = self.diagonal.get_mut(end as usize) {
                add_products::<D>(block, terms.clone(), side, side);
            }
        }
        if let Some(block) = self.couplings.get_mut(self.pattern.slots[edge] as usize) {
            let first = usize::from(self.pattern.place[ends[1] as usize] < self.pattern.place[ends[0] as usize]);
            add_products::<D>(block, terms, first, 1 - first);
        }
    }

    /// Replaces the matrix by its factors. Its diagonal must be positive. Returns false if it was singular to
    /// rounding; the factors are then those of a nearby matrix, and may be far from solving this one.
    pub fn factor(&mut self, simd: Simd) -> bool {
        struct Factor<'a>(&'a mut Cholesky);
        impl Kernel for Factor<'_> {
            type Output = bool;
            #[inline(always)]
            fn run<F: Lanes>(self) -> bool {
                self.0.factor_inline::<F::Doubles>()
            }
        }
        simd.run(Factor(self))
    }

    /// Replaces a right-hand side, indexed by node, by the solution.
    pub fn solve(&self, simd: Simd, vector: &mut [Six]) {
        struct Solve<'a>(&'a Cholesky, &'a mut [Six]);
        impl Kernel for Solve<'_> {
            type Output = ();
            #[inline(always)]
            fn run<F: Lanes>(self) {
                self.0.solve_inline::<F::Doubles>(self.1);
            }
        }
        simd.run(Solve(self, vector));
    }

    #[inline(always)]
    fn factor_inline<D: Doubles>(&mut self) -> bool {
        let Cholesky { pattern, diagonal, couplings, pivots } = self;
        // Until a node's turn comes, its reciprocals hold the floors of its pivots.
        for (pivot, block) in pivots.iter_mut().zip(diagonal.iter()) {
            pivot.reciprocals = std::array::from_fn(|i| LEAST_PIVOT * block[i][i]);
        }
        let mut definite = true;
        for &node in &pattern.order {
            let pivot = &mut pivots[node as usize];
            let floors = pivot.reciprocals;
            definite &= pivot.factor(&diagonal[node as usize], &floors);
            let column = pattern.column(node);
            let (own, rest) = couplings.split_at_mut(column.end);
            for block in &mut own[column.clone()] {
                pivot.forward_block::<D>(block);
            }
            for slot in column.clone() {
                let mut scaled = own[slot];
                for (row, reciprocal) in scaled.iter_mut().zip(pivot.reciprocals) {
                    *row = D::load(row).scaled(reciprocal).to_array();
                }
                let neighbour = pattern.later[slot];
                subtract_product::<D>(&mut diagonal[neighbour as usize], &scaled, &own[slot]);
                let mut target = pattern.column(neighbour).start;
                for (block, &other) in own[slot + 1..].iter().zip(&pattern.later[slot + 1..]) {
                    while pattern.later[target] != other {
                        target += 1;
                    }
                    subtract_product::<D>(&mut rest[target - column.end], &scaled, block);
                }
                own[slot] = scaled;
            }
        }
        definite
    }

    #[inline(always)]
    fn solve_inline<D: Doubles>(&self, vector: &mut [Six]) {
        let Cholesky { pattern, couplings, pivots, .. } = self;
        for &node in &pattern.order {
            let pivot = &pivots[node as usize];
            let reduced = pivot.forward(vector[node as usize]);
            for slot in pattern.column(node) {
                let entry = &mut vector[pattern.later[slot] as usize];
                *entry = D::load(entry).minus(apply_transposed(&couplings[slot], &reduced)).to_array();
            }
            vector[node as usize] = reduced.times(pivot.reciprocals);
        }
        for &node in pattern.order.iter().rev() {
            let mut sum = vector[node as usize];
            for slot in pattern.column(node) {
                let known = D::load(&vector[pattern.later[slot] as usize]);
                for (entry, row) in sum.iter_mut().zip(&couplings[slot]) {
                    *entry -= D::load(row).times(known).sum();
                }
            }
            vector[node as usize] = pivots[node as usize].backward(sum);
        }
    }
}

/// Adds `weight * row[left] * row[right]ᵀ` for each term.
#[inline(always)]
fn add_products<'a, D: Doubles>(
    block: &mut Block,
    terms: impl Iterator<Item = (&'a [Six; 2], f64)>,
    left: usize,
    right: usize,
) {
    let mut sums = load::<D>(block);
    for (row, weight) in terms {
        let weighted = D::load(&row[right]).scaled(weight);
        for (sum, &factor) in sums.iter_mut().zip(&row[left]) {
            *sum = sum.plus(weighted.scaled(factor));
        }
    }
    store(sums, block);
}
