//! One small scene for each feature.

pub mod basics;
pub mod bodies;
pub mod characters;
pub mod gameplay;
pub mod hinges;
pub mod materials;
pub mod mechanisms;
pub mod queries;
pub mod ragdoll;
pub mod shapes;
pub mod vehicles;

families! {
    basics,
    bodies,
    shapes,
    materials,
    gameplay,
    hinges,
    characters,
    queries,
    vehicles,
    mechanisms,
    ragdoll,
}
