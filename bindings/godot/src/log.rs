//! Errors and warnings, as Godot shows them.

use godot::global::{godot_error, godot_warn};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::fmt::Display;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The value of a call that worked. Godot has no way to return an error, so one is printed, and gives the default.
#[inline]
pub fn or_report<T: Default>(call: &str, result: Result<T>) -> T {
    result.unwrap_or_else(|error| {
        report(call, &error);
        T::default()
    })
}

#[cold]
pub fn report(call: &str, error: &dyn Display) {
    godot_error!("Dolmen: {call}: {error}");
}

/// For what a project asks and dolmen does not do. A scene may ask in every frame.
#[cold]
pub fn warn_once(message: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().insert(message.into()) {
        godot_warn!("Dolmen: {message}");
    }
}
