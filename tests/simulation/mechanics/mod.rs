//! The default solver against mechanics: laws on seeded scenes, and one scene for each way to break them.

mod impacts;
mod laws;
mod machines;
mod rest;
mod rotors;
mod welds;
