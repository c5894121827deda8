//! What happens as Godot loads and unloads the library.

use crate::{jobs, server, settings};
use godot::init::{ExtensionLibrary, InitLevel, InitStage, gdextension};

struct Library;

// SAFETY: the library has this one entry, and keeps nothing of Godot's past the stage that made it.
#[gdextension(entry_symbol = dolmen_godot_init)]
unsafe impl ExtensionLibrary for Library {
    fn min_level() -> InitLevel {
        InitLevel::Servers
    }

    fn on_stage_init(stage: InitStage) {
        // Godot makes its physics server just after this stage, and frees it just before the end of the one before.
        if stage == InitStage::Scene {
            settings::declare();
            server::register();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        match stage {
            InitStage::Scene => jobs::wait_for_all(),
            InitStage::Servers => server::unregister(),
            _ => {}
        }
    }
}
