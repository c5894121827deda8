//! What differs between the systems that the library is built for.

use super::toolchain;
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    /// With the other Unixes that use ELF.
    Linux,
    Android,
    MacOs,
    Ios,
    Msvc,
    MinGw,
    Wasm,
}

pub struct Target {
    pub triple: String,
    pub system: System,
}

impl Target {
    pub fn host() -> Result<Self> {
        toolchain::ask(&["host-tuple"]).map(Self::new)
    }

    pub fn new(triple: String) -> Self {
        let words = [
            ("android", System::Android),
            ("darwin", System::MacOs),
            ("apple", System::Ios),
            ("msvc", System::Msvc),
            ("windows", System::MinGw),
            ("wasm", System::Wasm),
        ];
        let system = words.iter().find(|(word, _)| triple.contains(word)).map_or(System::Linux, |found| found.1);
        Target { triple, system }
    }

    /// Its name from Cargo, and its path in a prefix. iOS and the web link libraries only statically.
    pub fn shared_library(&self) -> Option<(&'static str, &'static str)> {
        match self.system {
            System::Linux => Some(("libdolmen.so", "lib/libdolmen.so.1")),
            System::Android => Some(("libdolmen.so", "lib/libdolmen.so")),
            System::MacOs => Some(("libdolmen.dylib", "lib/libdolmen.dylib")),
            System::Msvc | System::MinGw => Some(("dolmen.dll", "bin/dolmen.dll")),
            System::Ios | System::Wasm => None,
        }
    }

    /// Its name from Cargo, and its path in a prefix. There, `dolmen.lib` is the DLL's import library.
    pub fn static_library(&self) -> (&'static str, &'static str) {
        match self.system {
            System::Msvc => ("dolmen.lib", "lib/dolmen_static.lib"),
            _ => ("libdolmen.a", "lib/libdolmen.a"),
        }
    }

    /// What the static library needs from the system. `cmake/dolmen-targets.cmake` has the same lists.
    pub fn system_libraries(&self) -> &'static [&'static str] {
        match self.system {
            System::Linux => &["-lm", "-lpthread", "-ldl"],
            System::Android => &["-lm", "-ldl", "-llog"],
            System::Msvc | System::MinGw => &["-lws2_32", "-luserenv", "-lntdll", "-lbcrypt", "-ldbghelp"],
            System::MacOs | System::Ios | System::Wasm => &[],
        }
    }

    /// In bytes.
    pub fn pointer_size(&self) -> Result<u32> {
        let settings = toolchain::ask(&["cfg", "--target", &self.triple])?;
        let bits = settings.lines().find_map(|line| line.strip_prefix("target_pointer_width="));
        Ok(bits.ok_or("rustc names no pointer width")?.trim_matches('"').parse::<u32>()? / 8)
    }

    /// The processor, as a Windows linker names it.
    pub fn windows_machine(&self) -> &'static str {
        match self.triple.split('-').next() {
            Some("x86_64") => "x64",
            Some("aarch64") => "arm64",
            _ => "x86",
        }
    }
}
