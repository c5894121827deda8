//! One small scene for each feature.

pub mod basics;
pub mod bodies;
pub mod characters;
pub mod forces;
pub mod gameplay;
pub mod hinges;
pub mod materials;
pub mod mechanisms;
pub mod paths;
pub mod queries;
pub mod ragdoll;
pub mod shapes;
pub mod skeleton;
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
    paths,
    ragdoll,
    skeleton,
    forces,
}
