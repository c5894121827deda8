//! The testbed on an X server of its own, worked from outside as a person would work it.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Generous, for software rendering on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// A process that ends with the test, and the lines that it prints.
struct Process(Child, Receiver<String>);

impl Process {
    fn start(command: &mut Command) -> Self {
        let started = command.stdout(Stdio::piped()).spawn();
        let mut child = started.unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Process(child, lines)
    }

    fn line(&self) -> String {
        self.1.recv_timeout(PATIENCE).expect("the process should print a line")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub struct Desktop {
    testbed: Option<Process>,
    _server: Process,
    display: String,
    pub folder: PathBuf,
}

impl Desktop {
    pub fn new(name: &str) -> Self {
        let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1000x600x24"];
        let server = Process::start(Command::new("Xvfb").args(arguments));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(&folder).unwrap();
        Desktop { testbed: None, display: format!(":{}", server.line()), _server: server, folder }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = crate::testbed(arguments);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1").current_dir(&self.folder);
        command
    }

    /// With no window manager, the window is in the screen's top left corner.
    pub fn open(&mut self, arguments: &str) {
        self.testbed = Some(Process::start(&mut self.command(arguments)));
        self.send("mousemove 500 100 search --sync --onlyvisible --name testbed windowfocus --sync");
    }

    /// Takes `xdotool` commands.
    pub fn send(&self, events: &str) {
        let mut command = Command::new("xdotool");
        let mut process = Process::start(command.env("DISPLAY", &self.display).args(events.split(' ')));
        assert_eq!(process.1.recv_timeout(PATIENCE), Err(std::sync::mpsc::RecvTimeoutError::Disconnected));
        assert!(process.0.wait().unwrap().success(), "xdotool {events}");
    }

    /// Presses the screenshot key. All earlier events have been handled when this returns.
    pub fn look(&self) -> Sight {
        self.send("key F12");
        let mut summaries = Vec::new();
        loop {
            let line = self.testbed.as_ref().unwrap().line();
            match line.strip_prefix("saved ") {
                Some(file) => return Sight { summaries, picture: Picture::read(&self.folder.join(file)) },
                None => summaries.push(line),
            }
        }
    }

    /// Presses the snapshot key, and returns the file.
    pub fn save(&self) -> PathBuf {
        self.send("key F5");
        self.folder.join(self.testbed.as_ref().unwrap().line().strip_prefix("saved ").unwrap())
    }

    pub fn look_until(&self, expected: &str, is_so: impl Fn(&Sight) -> bool) -> Sight {
        let clock = Instant::now();
        loop {
            let sight = self.look();
            if is_so(&sight) {
                return sight;
            }
            assert!(clock.elapsed() < PATIENCE, "expected {expected}, but saw {:?}", sight.summaries);
            std::thread::sleep(Duration::from_millis(200));
        }
    }
}

pub struct Sight {
    /// One line for each side.
    pub summaries: Vec<String>,
    pub picture: Picture,
}

impl Sight {
    pub fn figure(&self, side: usize, name: &str) -> f64 {
        self.summaries[side].split_whitespace().skip_while(|&word| word != name).nth(1).unwrap().parse().unwrap()
    }
}

pub struct Picture {
    pub width: usize,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn read(path: &Path) -> Self {
        let mut reader = png::Decoder::new(std::fs::File::open(path).unwrap()).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Picture { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// The places of the orange pixels, from the top down. A scene's first shape is orange, and nothing else is.
    pub fn orange(&self) -> Vec<(usize, usize)> {
        let is_orange = |&[red, green, blue, _]: &[u8; 4]| {
            let share = |channel: u8| f32::from(channel) / f32::from(red);
            (0.6..0.78).contains(&share(green)) && share(blue) < 0.45
        };
        let found = self.pixels.iter().enumerate().filter(|(_, pixel)| is_orange(pixel));
        found.map(|(index, _)| (index % self.width, index / self.width)).collect()
    }

    pub fn colour_count(&self) -> usize {
        self.pixels.iter().collect::<std::collections::HashSet<_>>().len()
    }
}
