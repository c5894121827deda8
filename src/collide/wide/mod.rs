//! Collides spheres, capsules, boxes and small hulls in `f32`, a pair to each lane.
//!
//! It follows the rules of `job`, and gives up on the few pairs that need more: a deep overlap, a wide turn, a rough or
//! many-sided face. `Collision` takes those.

mod approach;
mod cores;
mod distance;
mod faces;
mod overlap;
mod patches;
mod task;

use super::{PairCache, Patch, Placed, Request, Separation};
use crate::math::{Point, Vec3};
use crate::memory::recycled;
use crate::simd::Simd;
pub(super) use task::WIDEST_TURN;
use task::{Answer, Fate, Task};

/// A graze converges slowly. One in a hundred searches for an impact takes more rounds than this.
const MOST_ROUNDS: usize = 6;

/// What `Collision` says of a pair, beside its patches.
#[derive(Clone, Copy)]
pub(crate) struct Finding {
    pub separation: Separation,
    pub reuse: f32,
    pub is_fleeting: bool,
    pub cache: PairCache,
}

#[derive(Default)]
pub(crate) struct WideCollision<'a> {
    tasks: Vec<Task<'a>>,
    /// By task. These only grow.
    answers: Vec<Answer>,
    patches: Vec<Patch>,
    /// The tasks that are still to be followed, those of the next round, and those that touch.
    lists: [Vec<u32>; 3],
}

impl<'a> WideCollision<'a> {
    /// Empties it for other shapes.
    pub fn recycled<'b>(self) -> WideCollision<'b> {
        WideCollision { tasks: recycled(self.tasks), answers: self.answers, patches: self.patches, lists: self.lists }
    }

    /// Returns whether it takes the pair. The arguments are as for `Collision::collide`, and `guess` is the last
    /// normal.
    #[inline(always)]
    pub fn push(
        &mut self,
        shapes: [Placed<'a>; 2],
        b_from_a: Point,
        request: &Request,
        guess: (Vec3, PairCache),
    ) -> bool {
        Task::push(&mut self.tasks, shapes, b_from_a, request, guess).is_some()
    }

    pub fn run(&mut self, simd: Simd) {
        let WideCollision { tasks, answers, patches, lists: [moving, next, touching] } = self;
        answers.resize(answers.len().max(tasks.len()), Answer::default());
        patches.resize(answers.len(), Patch::EMPTY);
        // Pairs of one kind share lanes, so that those of boxes do not wait for the scans of hulls.
        next.extend(0..tasks.len() as u32);
        for has_hull in [false, true] {
            sift(next, moving, |index| tasks[index as usize].has_hull() == has_hull);
        }
        next.clear();
        for round in 0..MOST_ROUNDS {
            if moving.is_empty() {
                break;
            }
            simd.run(approach::Approach { tasks, answers, order: moving, is_first: round == 0 });
            sift(moving, next, |index| tasks[index as usize].fate() == Fate::CLOSING);
            sift(moving, touching, |index| tasks[index as usize].fate() >= Fate::NEAR);
            moving.clear();
            std::mem::swap(moving, next);
        }
        if !touching.is_empty() {
            simd.run(patches::Patches { tasks, answers, order: touching });
        }
        moving.clear();
        for index in touching.drain(..).map(|index| index as usize) {
            tasks[index].fill(&mut patches[index], &answers[index]);
        }
    }

    /// Of the pair that was pushed as this one. Nothing if it was given up.
    #[inline(always)]
    pub fn finding(&self, index: usize) -> Option<(Finding, &[Patch])> {
        let task = &self.tasks[index];
        let count = usize::from((task.fate() >= Fate::NEAR) & (self.patches[index].count > 0));
        (task.fate() >= Fate::APART).then(|| (task.finding(&self.answers[index]), &self.patches[index..index + count]))
    }
}

/// Appends those that are wanted, without a branch that would be mispredicted.
#[inline(always)]
fn sift(from: &[u32], to: &mut Vec<u32>, is_wanted: impl Fn(u32) -> bool) {
    let mut count = to.len();
    to.resize(count + from.len(), 0);
    for &index in from {
        to[count] = index;
        count += usize::from(is_wanted(index));
    }
    to.truncate(count);
}
