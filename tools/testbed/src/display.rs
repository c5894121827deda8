//! Opens the window, or says what the machine lacks.

use anyhow::{Result, anyhow, bail};
use std::panic;
use three_d::{SurfaceSettings, Window, WindowSettings};

pub const TITLE: &str = "dolmen testbed";

const PACKAGES: &str = "On Debian or Ubuntu these packages provide both, in software: \
    xvfb xauth libgl1 libegl1 libgl1-mesa-dri libxcursor1 libxi6 libxrandr2 libx11-xcb1";

pub fn open(size: (u32, u32)) -> Result<Window> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        bail!(
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set.\n\
            The testbed needs a display and OpenGL 3.3. Without a desktop, put `xvfb-run -a` before the command.\n\
            {PACKAGES}"
        );
    }
    let settings = WindowSettings {
        title: TITLE.into(),
        min_size: (320, 240),
        initial_size: Some(size),
        surface_settings: SurfaceSettings::default(),
        ..Default::default()
    };
    // The window library panics when it cannot reach the display or load its client libraries.
    let report_panics = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(|| Window::new(settings));
    panic::set_hook(report_panics);
    let cause = match opened {
        Ok(Ok(window)) => return Ok(window),
        Ok(Err(error)) => format!("{:#}", anyhow!(error)),
        Err(panic) => panic.downcast::<String>().map_or_else(|_| "the display does not answer".into(), |text| *text),
    };
    bail!("cannot open a window: {cause}\nThe testbed needs a display and OpenGL 3.3.\n{PACKAGES}")
}
