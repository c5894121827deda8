#[unsafe(no_mangle)]
pub extern "C" fn game_has_a_world() -> bool {
    dolmen::World::new(&Default::default()).is_ok()
}
