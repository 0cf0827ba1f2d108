//! The list of what should be sounding, and what `check` says of a folder of sounds.

use std::fs;
use std::path::Path;

use intercut_present::{Bus, Comfort, Dial, SoundSource};
use intercut_tests::hall::Hall;
use intercut_tests::process::{intercut, words};
use intercut_tests::{A, assert_near, assert_says, fault};
use tempfile::tempdir;

use crate::acting::staged;

/// Each sound's file, offset and gain.
fn heard(hall: &mut Hall) -> Vec<String> {
    let sounds = hall.frame(A).audio().iter().map(|sound| {
        let SoundSource::File(file) = sound.source() else { panic!() };
        format!("{file} {:.2} {:.2}", sound.offset().as_secs_f32(), sound.gain())
    });
    sounds.collect()
}

fn heard_on(hall: &mut Hall, tick: u32) -> Vec<String> {
    hall.run_to(tick);
    heard(hall)
}

const MIX: &str = "sounds = [
  { at = 0, file = 'theme', bus = 'music', loop = true, volume = 0.5, fade_in = 1, fade_out = 2 },
  { at = 1, until = 3, file = 'bell', on = 'Bob' },
]
lines = [{ at = 2, hold = 2, text = 'a', voice = 'one' }, { at = 5, hold = 1, text = 'b', voice = 'two' }]";

#[test]
fn the_list_has_fades_ducking_one_voice_at_a_time_and_the_players_volumes() {
    let mut hall = staged(MIX);
    assert_eq!(heard_on(&mut hall, 10), ["theme 0.50 0.25"]);
    assert_eq!(heard_on(&mut hall, 40), ["theme 2.00 0.20", "bell 1.00 1.00", "one 0.00 1.00"]);
    let frame = hall.frame(A);
    let [theme, bell, voice] = frame.audio() else { panic!() };
    assert_near([20.0 * (theme.gain() / 0.5).log10()], [-8.0], 1e-3);
    assert_eq!([theme.bus(), bell.bus(), voice.bus()], [Bus::Music, Bus::Effects, Bus::Voice]);
    assert_eq!((theme.loops(), theme.place(), bell.place(), bell.rate()), (true, None, Some([4.0, 0.4, 0.0]), 1.0));
    assert_eq!(heard_on(&mut hall, 90), ["theme 4.50 0.50", "one 2.50 1.00"]);
    assert_eq!(heard_on(&mut hall, 180), ["theme 9.00 0.25", "two 4.00 1.00"]);

    let quiet = Comfort::new().with_dial(Dial::MusicVolume, 0.4).with_dial(Dial::VoiceVolume, 0.0);
    hall.screens[0].view = hall.screens[0].view.with_comfort(quiet).with_speed(2.0);
    assert_eq!(heard(&mut hall), ["theme 9.00 0.10", "two 4.00 0.00"]);
    assert!(hall.frame(A).audio().iter().all(|sound| sound.rate() == 2.0));
    assert!(heard_on(&mut hall, 200).is_empty());
}

#[test]
fn music_neither_stops_nor_leaps_for_a_reader_and_fades_once_they_have_gone_on() {
    let mut hall = staged(&format!("pace = 'reader'\n{MIX}"));
    assert_eq!(heard_on(&mut hall, 600), ["theme 30.00 0.20", "one 28.00 1.00"]);
    hall.go_on(A);
    hall.run_to(601);
    hall.go_on(A);
    assert_eq!(heard(&mut hall), ["theme 30.05 0.20", "two 0.00 1.00"]);
    hall.go_on(A);
    assert_eq!((hall.frame(A).playing(), heard(&mut hall)), (None, vec!["theme 30.05 0.50".into()]));
    assert_eq!(heard_on(&mut hall, 621), ["theme 31.05 0.25"]);
    assert!(heard_on(&mut hall, 642).is_empty());
}

#[test]
fn a_sound_outlasts_its_scene_for_whoever_was_there_unless_they_skip() {
    let keys = "sounds = [{ at = 0, file = 'rain', loop = true, until = 14, fade_out = 2, outlast = true }, { at = 9.99, file = 'gong', outlast = true }]";
    let mut hall = staged(keys);
    let id = hall.frame(A).audio()[0].id();
    assert_eq!(heard_on(&mut hall, 260), ["rain 13.00 0.50", "gong 3.01 1.00"]);
    assert_eq!(hall.frame(A).audio()[0].id(), id);
    hall.play("s");
    hall.skip(A);
    assert_eq!(heard_on(&mut hall, 300), ["gong 5.01 1.00"]);
    hall.screens[0].presenter.forget();
    assert!(heard(&mut hall).is_empty());
}

#[test]
fn a_slow_first_frame_keeps_the_opening_voice() {
    let mut hall = staged("lines = [{ at = 0, text = 'a', voice = 'one' }]");
    (0..12).for_each(|_| hall.step());
    assert_eq!(hall.frame(A).sounds().len(), 1);
    assert_eq!((hall.frame(A).sounds().len(), heard(&mut hall)), (0, vec!["one 0.60 1.00".into()]));
}

/// Silence at 8 kHz, with the lengths that a program writing to a pipe leaves.
fn write_wav(path: &Path, seconds: f32) {
    let header =
        b"RIFF\xff\xff\xff\x7fWAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\0\xf0\xff\x7f";
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, [&header[..], &vec![0; (seconds * 8000.0) as usize * 2]].concat()).unwrap();
}

#[test]
fn check_warns_of_missing_files_and_long_voices_in_each_language() {
    let folder = tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let map = fs::read_to_string(fault("voices-overlap-and-are-cut-off")).unwrap();
    let top = "translations = { de = 'de.po', fr = 'de.po' }\nportraits = { Tolk = 'tolk.png', Brenna = 'brenna.png' }";
    let more = "allow = ['untranslated']\nsounds = [{ at = 0, file = 'noise.ogg' }, { at = 1, file = 'link.wav' }]";
    fs::write(at("map.toml"), format!("{top}\n{map}{more}")).unwrap();
    fs::write(at("de.po"), "").unwrap();
    for (name, seconds) in [
        ("assets/long-low.wav", 4.0),
        ("assets/long-high.wav", 2.0),
        ("assets/de/long-high.wav", 3.0),
        ("out.wav", 1.0),
    ] {
        write_wav(&at(name), seconds);
    }
    fs::write(at("assets/noise.ogg"), "not a sound").unwrap();
    image::RgbImage::new(4, 4).save(at("assets/brenna.png")).unwrap();
    std::os::unix::fs::symlink(at("out.wav"), at("assets/link.wav")).unwrap();

    let findings = intercut(folder.path(), words("check map.toml --assets assets --json")).ends_with(0).json();
    let expected = [
        ("missing-file", "`tolk.png` cannot be used: cannot open it in assets"),
        ("voice-too-long", "`long-low.wav` lasts 4 s, but its line shows for 2.071 s"),
        ("missing-file", "`de/long-low.wav`"),
        ("voice-too-long", "in `de`, `de/long-high.wav` lasts 3 s"),
        ("missing-file", "`noise.ogg` cannot be used: it cannot be played"),
        ("missing-file", "`link.wav` cannot be used: it is not a file inside"),
    ];
    assert_eq!(findings.len(), expected.len(), "{findings:#?}");
    for (code, words) in expected {
        assert!(
            findings.iter().any(|it| it["code"] == code && it["message"].as_str().unwrap().contains(words)),
            "{words}: {findings:#?}"
        );
    }
    assert_says(intercut(folder.path(), words("check map.toml --assets nowhere")).ends_with(2).err, &["nowhere"]);
}
