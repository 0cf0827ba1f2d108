//! A display of the test's own, and the tools that work on it.

use std::path::Path;
use std::process::Command;

use intercut_tests::process::{Process, command, words};
use tempfile::TempDir;

/// Runs a tool, and gives what it prints.
pub(crate) fn tool(command: &mut Command) -> String {
    Process::start(command).ends_with(0).out
}

/// The colour channel that tells letters from what is behind them.
#[derive(Clone, Copy)]
enum Ink {
    /// Reads pale letters over grass.
    Red,
    /// Reads green letters, and white ones on red.
    Green,
    /// Reads small, pale letters over bright ground.
    Blue,
}

/// The words in a picture, and the middle of each.
fn read_words(picture: &Path, ink: Ink) -> Vec<(String, [u32; 2])> {
    let (channel, floor) = match ink {
        Ink::Red => (0, 110),
        Ink::Green => (1, 120),
        Ink::Blue => (2, 70),
    };
    // The reader wants large, dark letters on white.
    let image = image::open(picture).unwrap().into_rgb8();
    let ink = image::GrayImage::from_fn(image.width(), image.height(), |x, y| {
        [255 - image[(x, y)][channel].saturating_sub(floor).saturating_mul(2)].into()
    });
    let prepared = picture.with_extension("ink.png");
    image::imageops::resize(&ink, ink.width() * 2, ink.height() * 2, image::imageops::Triangle)
        .save(&prepared)
        .unwrap();
    let table =
        tool(Command::new("tesseract").env("OMP_THREAD_LIMIT", "1").arg(prepared).args(words("- --psm 11 tsv")));
    let rows = table
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>())
        .filter(|row| row.len() == 12 && !row[11].trim().is_empty());
    rows.map(|row| {
        (row[11].into(), [6, 7].map(|at| row[at].parse::<u32>().unwrap() / 2 + row[at + 2].parse::<u32>().unwrap() / 4))
    })
    .collect()
}

pub(crate) fn read_text(picture: &Path) -> String {
    read_words(picture, Ink::Green).into_iter().map(|word| word.0).collect::<Vec<_>>().join(" ")
}

pub(crate) struct Desktop {
    _server: Process,
    pub(crate) display: String,
    pub(crate) folder: TempDir,
}

impl Desktop {
    pub(crate) fn new() -> Self {
        // Without `-noreset` the server restarts whenever its last client leaves, and refuses the next one meanwhile.
        let mut server = Process::start(
            Command::new("Xvfb").args(words("-displayfd 1 -screen 0 1500x720x24 -nolisten tcp -noreset")),
        );
        Self { display: format!(":{}", server.line()), _server: server, folder: tempfile::tempdir().unwrap() }
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn intercut(&self, line: &str) -> Command {
        let mut intercut = command("intercut", self.path());
        intercut.env("DISPLAY", &self.display).args(words(line));
        intercut
    }

    pub(crate) fn run(&self, program: &str, line: &str) -> String {
        tool(Command::new(program).current_dir(self.path()).env("DISPLAY", &self.display).args(words(line)))
    }

    /// Gives the game's window the keyboard, and then sends it real input.
    pub(crate) fn input(&self, line: &str) {
        self.run("xdotool", &format!("search --sync --onlyvisible --name Intercut windowfocus --sync {line}"));
    }

    /// Looks at the screen until it shows `phrase`, and gives the place of its first word.
    #[track_caller]
    pub(crate) fn wait_for(&self, phrase: &str) -> [u32; 2] {
        let (phrase, mut seen) = (words(phrase), Vec::new());
        for ink in [Ink::Red, Ink::Blue, Ink::Green].into_iter().cycle().take(30) {
            self.run(
                "ffmpeg",
                &format!("-v error -y -f x11grab -draw_mouse 0 -i {} -frames:v 1 screen.png", self.display),
            );
            seen = read_words(&self.path().join("screen.png"), ink);
            if let Some(found) = seen.windows(phrase.len()).find(|run| {
                run.iter().zip(&phrase).all(|(seen, word)| seen.0.to_lowercase().contains(&word.to_lowercase()))
            }) {
                return found[0].1;
            }
        }
        panic!("{phrase:?} never showed; the screen says {seen:?}");
    }
}
