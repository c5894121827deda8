//! The standard streams, which bare WebAssembly gets from `tests/platforms/run_wasm.mjs`.

pub use streams::*;

#[cfg(not(target_family = "wasm"))]
mod streams {
    use std::io::{Read, Write};

    pub fn read_input() -> Vec<u8> {
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes).unwrap();
        bytes
    }

    pub fn write_output(bytes: &[u8]) {
        let mut output = std::io::stdout();
        output.write_all(bytes).and_then(|()| output.flush()).unwrap();
    }

    pub fn say(line: &str) {
        eprintln!("{line}");
    }
}

#[cfg(target_family = "wasm")]
mod streams {
    // SAFETY: the host touches only `length` bytes from `start`, and the callers below pass whole slices.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn input_length() -> usize;
        safe fn copy_input(start: *mut u8, length: usize);
        safe fn write(stream: u32, start: *const u8, length: usize);
    }

    pub fn read_input() -> Vec<u8> {
        // A panic would otherwise trap without a word.
        std::panic::set_hook(Box::new(|panic| say(&panic.to_string())));
        let mut bytes = vec![0; input_length()];
        copy_input(bytes.as_mut_ptr(), bytes.len());
        bytes
    }

    pub fn write_output(bytes: &[u8]) {
        write(1, bytes.as_ptr(), bytes.len());
    }

    pub fn say(line: &str) {
        let line = format!("{line}\n");
        write(2, line.as_ptr(), line.len());
    }
}
