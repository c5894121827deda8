//! The graph of bodies, contacts and joints: what is awake, and in what order it is solved.

mod arrange;
mod assemblies;
mod batches;
pub(crate) mod colours;
pub(crate) mod crowds;
mod fuse;
mod islands;
pub(crate) mod joints;
pub(crate) mod pairs;
#[allow(unsafe_code)]
mod parallel;
mod plan;
pub(crate) mod sleep;
mod trees;

pub(crate) use arrange::Arranger;
pub(crate) use assemblies::{Assemblies, Assembly, Part, Weld};
pub(crate) use batches::Batch;
pub(crate) use islands::{Constraint, Direct, Effort, Graph, Island, class_of};
pub(crate) use parallel::MotionViews;
pub(crate) use plan::{ClusterPlan, Layout, Plan};
pub(crate) use trees::Parent;
