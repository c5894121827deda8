//! One small scene for each feature.

pub mod basics;
pub mod bodies;
pub mod hinges;
pub mod materials;
pub mod vehicles;

families! {
    basics,
    bodies,
    materials,
    hinges,
    vehicles,
}
