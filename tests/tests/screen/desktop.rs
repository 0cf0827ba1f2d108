//! A display of the test's own, and the tools that work on it.

use std::path::Path;
use std::process::Command;

use intercut_tests::process::{Process, command, words};
use tempfile::TempDir;

/// Runs a tool, and gives what it prints.
pub(crate) fn tool(command: &mut Command) -> String {
    Process::start(command).ends_with(0).out
}

/// The words in a picture, and the middle of each. Text is pale on a dark backing, and `floor` is how much paler.
fn read_words(picture: &Path, floor: u8) -> Vec<(String, [u32; 2])> {
    let image = image::open(picture).unwrap().into_rgb8();
    let (width, height) = (image.width() as usize, image.height() as usize);
    let green: Vec<u8> = image.pixels().map(|pixel| pixel[1]).collect();
    let darkest = |values: &[u8], step: usize| -> Vec<u8> {
        let near =
            |at: usize| (0..=12).filter_map(move |offset| values.get((at + offset * step).checked_sub(6 * step)?));
        (0..values.len()).map(|at| near(at).copied().min().unwrap()).collect()
    };
    let backing = darkest(&darkest(&green, 1), width);
    // The reader wants large, dark letters on white.
    let letters = green.iter().zip(backing).map(|(green, backing)| {
        255 - if backing < 90 { green.saturating_sub(floor.max(backing + 40)).saturating_mul(3) } else { 0 }
    });
    let ink = image::GrayImage::from_raw(width as u32, height as u32, letters.collect()).unwrap();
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
    read_words(picture, 120).into_iter().map(|word| word.0).collect::<Vec<_>>().join(" ")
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
        let mut seen = Vec::new();
        for floor in [110, 140, 80].into_iter().cycle().take(30) {
            self.run(
                "ffmpeg",
                &format!("-v error -y -f x11grab -draw_mouse 0 -i {} -frames:v 1 screen.png", self.display),
            );
            seen = read_words(&self.path().join("screen.png"), floor);
            // The reader may join words, or split one.
            let letters = |word: &str| word.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
            let starts_it = |first: &usize| {
                let run: String = seen[*first..].iter().take(12).map(|word| letters(&word.0)).collect();
                run.find(&letters(phrase)).is_some_and(|at| at < letters(&seen[*first].0).len())
            };
            if let Some(first) = (0..seen.len()).find(starts_it) {
                return seen[first].1;
            }
        }
        panic!("{phrase:?} never showed; the screen says {seen:?}");
    }
}
