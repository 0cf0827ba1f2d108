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
/// The reader sees the picture `zoom` times as large.
fn read_words(picture: &Path, floor: u8, zoom: u32) -> Vec<(String, [u32; 2])> {
    let ffmpeg = |from: &Path, filter: &str, to: &Path| {
        tool(Command::new("ffmpeg").args(words("-v error -y -i")).arg(from).args(["-vf", filter]).arg(to))
    };
    let (plane, prepared) = (picture.with_extension("plane.pgm"), picture.with_extension("ink.pgm"));
    ffmpeg(picture, "format=rgb24,extractplanes=g", &plane);
    let file = std::fs::read(&plane).unwrap();
    let [kind, size, depth, green] = file.splitn(4, |byte| *byte == b'\n').collect::<Vec<_>>()[..] else { panic!() };
    let width: usize = words(str::from_utf8(size).unwrap())[0].parse().unwrap();
    // The darkest within seven pixels.
    let backing = [1, 2, 4, width, 2 * width, 4 * width].into_iter().fold(green.to_vec(), |near, step| {
        let last = near.len() - 1;
        (0..=last).map(|at| near[at].min(near[at.saturating_sub(step)]).min(near[(at + step).min(last)])).collect()
    });
    // The reader wants large, dark letters on white.
    let letters = green.iter().zip(backing).map(|(green, backing)| {
        255 - if backing < 90 { green.saturating_sub(floor.max(backing + 40)).saturating_mul(3) } else { 0 }
    });
    std::fs::write(&plane, [kind, size, depth, &letters.collect::<Vec<_>>()].join(&b'\n')).unwrap();
    ffmpeg(&plane, &format!("scale=iw*{zoom}:ih*{zoom}"), &prepared);
    let table =
        tool(Command::new("tesseract").env("OMP_THREAD_LIMIT", "1").arg(prepared).args(words("- --psm 11 tsv")));
    let rows = table
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>())
        .filter(|row| row.len() == 12 && !row[11].trim().is_empty());
    rows.map(|row| {
        (
            row[11].into(),
            [6, 7].map(|at| (row[at].parse::<u32>().unwrap() + row[at + 2].parse::<u32>().unwrap() / 2) / zoom),
        )
    })
    .collect()
}

pub(crate) fn read_text(picture: &Path) -> String {
    read_words(picture, 120, 2).into_iter().map(|word| word.0).collect::<Vec<_>>().join(" ")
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
        self.program("intercut", line)
    }

    pub(crate) fn program(&self, name: &str, line: &str) -> Command {
        let mut program = command(name, self.path());
        // Drawing without a GPU takes all that it is given, and the reader needs a core too.
        program.env("DISPLAY", &self.display).env("LP_NUM_THREADS", "1").args(words(line));
        program
    }

    pub(crate) fn run(&self, program: &str, line: &str) -> String {
        tool(Command::new(program).current_dir(self.path()).env("DISPLAY", &self.display).args(words(line)))
    }

    /// Gives the game's window the keyboard, and then sends it real input.
    pub(crate) fn input(&self, line: &str) {
        self.run("xdotool", &format!("search --sync --onlyvisible --name Intercut windowfocus --sync {line}"));
    }

    /// Clicks `right` pixels from the first word of `phrase`, slowly enough for a slider to see the press.
    #[track_caller]
    pub(crate) fn click(&self, phrase: &str, right: u32) {
        // A dialog finds its size and its place over its first frames.
        self.wait_for(phrase);
        let [x, y] = self.wait_for(phrase);
        self.input(&format!("mousemove {} {y} mousedown 1", x + right));
        if right > 0 {
            self.wait_for(phrase);
        }
        self.input("mouseup 1");
    }

    /// Looks at the screen until it shows `phrase`, and gives the place of its first word.
    #[track_caller]
    pub(crate) fn wait_for(&self, phrase: &str) -> [u32; 2] {
        let mut seen = Vec::new();
        // A still picture is misread in the same way each time, so no two looks in a row are alike.
        let looks = [(110, 2), (140, 2), (80, 2), (125, 3), (60, 2), (95, 3), (165, 2), (150, 3), (70, 3)];
        for (floor, zoom) in looks.into_iter().cycle().take(36) {
            self.run(
                "ffmpeg",
                &format!("-v error -y -f x11grab -draw_mouse 0 -i {} -frames:v 1 screen.bmp", self.display),
            );
            seen = read_words(&self.path().join("screen.bmp"), floor, zoom);
            // The reader may join words, split one, or mistake a letter in a long phrase.
            let letters = |word: &str| word.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
            let starts_it = |first: &usize| {
                let run: String = seen[*first..].iter().take(12).map(|word| letters(&word.0)).collect();
                let (wanted, starts) = (letters(phrase), letters(&seen[*first].0).len());
                let mistakes =
                    |found: &[u8]| found.iter().zip(wanted.bytes()).filter(|(found, wanted)| *found != wanted).count();
                run.as_bytes().windows(wanted.len()).take(starts).any(|found| mistakes(found) <= wanted.len() / 9)
            };
            if let Some(first) = (0..seen.len()).find(starts_it) {
                return seen[first].1;
            }
        }
        panic!("{phrase:?} never showed; the screen says {seen:?}");
    }
}
