//! Bounding volume hierarchies with eight children a node.
//!
//! The node, the builder and the traversals serve both `StaticTree` and the broad phase's changing trees.

mod build;
mod entry;
mod node;
mod split;
mod static_tree;
#[cfg(test)]
pub(crate) mod tests;
mod traverse;

pub(crate) use build::{Store, build};
pub(crate) use entry::{Entry, half_area};
pub(crate) use node::{LEAF, MAX_HEIGHT, Node, ROOT, lanes_of};
pub(crate) use static_tree::StaticTree;
pub(crate) use traverse::{Ray, STACK, WideBox, cast, in_region, overlaps};
