//! One small scene for each feature.

pub mod basics;
pub mod bodies;
pub mod hinges;
pub mod materials;

families! {
    basics,
    bodies,
    materials,
    hinges,
}
