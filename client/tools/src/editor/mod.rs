//! The scene editor.

mod any_game;
mod authoring;
mod fit;
mod formats;
mod free_camera;
mod job;
mod panels;
mod preview;
pub(crate) mod project;
mod speakers;
mod starting;
mod vocabulary;
mod waveforms;

use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui::{self, Context, Key, Modifiers, Ui, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use intercut_present::read::Names;
use intercut_present::{Pose, Scenes};
use intercut_sim::TICKS_PER_SECOND;

use self::preview::{Preview, Setting};
use self::project::Project;
use self::speakers::Speakers;
use self::waveforms::Waveforms;
use crate::LoadError;
use crate::assets::AssetFolder;
use crate::flags::Edit;
use crate::game::GameAdapter;
use crate::output::Report;
use crate::output::{Exit, Outcome};
use crate::overlay::Gallery;
use crate::picture::StageRenderer;
use crate::text::ValuePath;

/// How often the files on disk are looked at.
const LOOK_EVERY: Duration = Duration::from_millis(400);
/// The seconds past its end for which a scene is previewed after a skip or an answer.
const AFTERWARDS: f64 = 10.0;
const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// The nearest time that falls on a tick.
fn on_tick(seconds: f64) -> f64 {
    (seconds / TICK).round() / f64::from(TICKS_PER_SECOND)
}

/// The editor, for any egui context.
pub struct Editor {
    project: Project,
    preview: Preview,
    renderer: Option<StageRenderer>,
    gallery: Gallery,
    speakers: Speakers,
    waveforms: Waveforms,
    trial: panels::Trial,
    /// The id of the scene being edited, as the map spells it.
    scene_id: String,
    /// What the inspector shows, and the other entries that are selected with it.
    selected: Option<ValuePath>,
    also_selected: Vec<ValuePath>,
    /// The names that were clicked, in order.
    picked: Vec<String>,
    playhead: f64,
    is_playing: bool,
    /// The camera on the screen. Unless it is free, it is the scene's.
    view: Pose,
    is_free: bool,
    shows_thirds: bool,
    tool: panels::Tool,
    timeline: panels::Timeline,
    arranging: panels::Arranging,
    shows_story: bool,
    story: panels::StoryView,
    /// What has been typed for a conversation, and for a new scene's name.
    script: String,
    new_scene_name: String,
    /// Whether the inspector should start typing in the selected line's text.
    wants_text: bool,
    status: String,
    closing: Closing,
    looked_at_disk: f64,
    /// The widget that had the keyboard on the last frame.
    focus: Option<egui::Id>,
}

#[derive(Clone, Copy, PartialEq)]
enum Closing {
    No,
    Asking,
    Agreed,
}

impl Editor {
    /// A path that does not exist starts a new map.
    pub fn new(adapter: impl GameAdapter, path: &Path) -> Result<Self, LoadError> {
        let project = Project::open(adapter, path)?;
        let first = project.scene_ids().into_iter().next().unwrap_or_default();
        let mut editor = Self {
            project,
            preview: Preview::default(),
            renderer: None,
            gallery: Gallery::new(AssetFolder::default()),
            speakers: Speakers::default(),
            waveforms: Waveforms::default(),
            trial: panels::Trial::default(),
            scene_id: String::new(),
            selected: None,
            also_selected: Vec::new(),
            picked: Vec::new(),
            playhead: 0.0,
            is_playing: false,
            view: Pose::default(),
            is_free: false,
            shows_thirds: true,
            tool: panels::Tool::Look,
            timeline: panels::Timeline::default(),
            arranging: panels::Arranging::default(),
            shows_story: false,
            story: panels::StoryView::default(),
            script: String::new(),
            new_scene_name: String::new(),
            wants_text: false,
            status: String::new(),
            closing: Closing::No,
            looked_at_disk: 0.0,
            focus: None,
        };
        editor.switch_to(first);
        Ok(editor)
    }

    /// Gives it the folder of the map's sounds, pictures and models.
    pub fn use_assets(&mut self, folder: &Path) {
        self.project.use_assets(AssetFolder::new(Some(folder), None));
        self.gallery = Gallery::new(self.project.assets.clone());
    }

    /// Whether the game is still being played up to the scene, or checked, or a sound is being decoded.
    pub fn is_busy(&self) -> bool {
        self.preview.is_busy() || self.project.is_checking() || self.waveforms.is_busy()
    }

    /// Shows one frame. Without a graphics device, the viewport has all but its picture.
    pub fn ui(&mut self, ui: &mut Ui, gpu: Option<&RenderState>) {
        let context = ui.ctx().clone();
        let (now, seconds, is_held) = context.input(|it| (it.time, f64::from(it.stable_dt), it.pointer.any_down()));
        self.project.is_mid_drag = is_held;
        if now - self.looked_at_disk >= LOOK_EVERY.as_secs_f64() && !is_held {
            self.looked_at_disk = now;
            self.waveforms.look_at_disk(&self.project.assets);
            match self.project.documents.look_at_disk(false) {
                Ok(false) => {}
                Ok(true) => {
                    self.selected = None;
                    self.status = "Loaded the changes that were made on disk.".into();
                }
                Err(why) => self.status = why,
            }
        }
        if self.is_playing {
            self.playhead += seconds.min(0.5);
            self.is_playing = self.playhead < self.horizon();
        }
        self.preview.poll();
        self.waveforms.work(&self.project.assets);
        // A drag, or the typing in one box, is one step to undo.
        let focus = context.memory(|memory| memory.focused());
        let is_typing = std::mem::replace(&mut self.focus, focus) == focus && context.text_edit_focused();
        if context.input(|it| it.pointer.any_pressed()) || !(is_held || is_typing) {
            self.project.documents.end_step();
        }
        self.shortcuts(&context);
        self.refresh();
        let revision = self.project.documents.revision;
        self.panels(ui, gpu);
        self.questions(&context);
        if std::mem::take(&mut self.project.documents.has_refused) {
            self.status =
                "That change has no place in the file as it is written. Fix its errors in a text editor.".into();
        }
        let is_moving = self.is_playing || revision != self.project.documents.revision;
        let wait = if self.is_busy() || self.speakers.is_sounding() { Duration::from_millis(40) } else { LOOK_EVERY };
        context.request_repaint_after(if is_moving { Duration::ZERO } else { wait });
    }

    fn scene(&self) -> ValuePath {
        self.project.scene(&self.scene_id)
    }

    fn has_scene(&self) -> bool {
        self.project.documents.at(&self.scene()).exists()
    }

    /// How far the playhead can go. After a skip or an answer, the match goes on for a while.
    fn horizon(&self) -> f64 {
        self.length() + if self.preview.setting.as_ref().is_some_and(|it| it.goes_on()) { AFTERWARDS } else { 0.0 }
    }

    fn select(&mut self, location: ValuePath) {
        self.selected = Some(location);
        self.also_selected.clear();
    }

    fn selection(&self) -> Vec<ValuePath> {
        self.selected.iter().chain(&self.also_selected).cloned().collect()
    }

    fn switch_to(&mut self, id: String) {
        self.scene_id = id;
        self.selected = None;
        self.tool = panels::Tool::Look;
        self.trial.leave_scene();
        self.speakers.heard = 0.0;
        self.playhead = 0.0;
        self.is_playing = false;
        self.is_free = false;
        self.timeline = panels::Timeline::default();
        self.project.catch_up();
        self.update_preview();
    }

    /// Brings all else into line with the text.
    fn refresh(&mut self) {
        if self.project.catch_up() {
            match self.project.scene_ids().into_iter().next().filter(|_| !self.has_scene()) {
                Some(first) => self.switch_to(first),
                None => self.update_preview(),
            }
        }
        self.selected.take_if(|location| !self.project.documents.at(location).exists());
        self.also_selected.retain(|location| self.selected.is_some() && self.project.documents.at(location).exists());
        self.playhead = self.playhead.clamp(0.0, self.horizon());
    }

    /// Without a scene, it shows the map as it starts.
    fn update_preview(&mut self) {
        let Some(map) = self.project.map.clone() else { return };
        let translated = self.trial.language.as_ref().and_then(|language| map.scenes().translated(language));
        let scenes = translated.unwrap_or_else(|| map.scenes().clone());
        let index = scenes.iter().map(|scene| scene.id()).collect::<Names>().find(&self.scene_id);
        let blank = || Scenes::parse("scenes.' - ' = { length = 1, letterbox = false }").ok()?.iter().next().cloned();
        let Some(scene) = index.and_then(|index| scenes.iter().nth(index)).cloned().or_else(blank) else { return };
        let (answers, variation) = self.trial.of(scene.id());
        let (game, assets) = (self.project.game.clone(), self.project.assets.clone());
        self.preview.show(Setting { game, map, assets, scenes, scene, answers, variation });
    }

    fn toggle_play(&mut self) {
        self.is_playing ^= true;
        if self.is_playing {
            self.playhead = if self.playhead >= self.horizon() - TICK { 0.0 } else { self.playhead };
            self.is_free = false;
            self.shows_story = false;
        }
    }

    fn fit_to_voices(&mut self) {
        let id = self.preview.scene().map(|scene| scene.id().to_owned());
        self.status = match self.project.fit(|scene| Some(scene.id()) == id.as_deref()) {
            Ok(fitted) => [fitted.summaries, fitted.warnings].concat().join(" "),
            Err(why) => why,
        };
        self.update_preview();
    }

    /// Says whether all is on disk now.
    fn save(&mut self) -> bool {
        let saved = self.project.documents.save();
        let errors = if self.project.is_sound() { "" } else { " It has errors, so it will not play yet." };
        self.status = saved.clone().err().unwrap_or(format!("Saved.{errors}"));
        saved.is_ok()
    }

    fn go(&mut self, back: bool) {
        self.project.documents.go(back);
        self.status.clear();
        self.also_selected.clear();
        self.tool = panels::Tool::Look;
    }

    fn shortcuts(&mut self, context: &Context) {
        if self.closing == Closing::Asking || self.project.documents.clash().is_some() {
            return;
        }
        let pressed = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND, Key::S) {
            self.save();
        }
        if context.text_edit_focused() {
            return;
        }
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
            self.go(false);
        } else if pressed(Modifiers::COMMAND, Key::Z) {
            self.go(true);
        }
        if context.egui_wants_keyboard_input() || !self.has_scene() {
            return;
        }
        self.clipboard(context);
        if [Key::Escape, Key::Enter].into_iter().any(|key| context.input(|input| input.key_pressed(key))) {
            self.tool = panels::Tool::Look;
        }
        let moves = [(Key::ArrowLeft, -TICK), (Key::ArrowRight, TICK), (Key::Home, -3600.0), (Key::End, 3600.0)];
        for (_, by) in moves.into_iter().filter(|(key, _)| pressed(Modifiers::NONE, *key)) {
            self.playhead = on_tick(self.playhead + by).clamp(0.0, self.horizon());
            self.is_playing = false;
        }
        let actions: [(_, fn(&mut Self)); 4] = [
            (Key::Space, Self::toggle_play),
            (Key::K, Self::set_key),
            (Key::Delete, Self::delete_selected),
            (Key::C, |editor| editor.is_free ^= true),
        ];
        for (_, action) in actions.into_iter().filter(|(key, _)| pressed(Modifiers::NONE, *key)) {
            action(self);
        }
    }

    /// Writes unsaved work beside its files, when there is nobody left to ask.
    fn rescue(&self, report: &Report) {
        for (path, text) in self.project.documents.unsaved().filter(|_| self.closing != Closing::Agreed) {
            let names = (1..).map(|number| PathBuf::from(format!("{}.unsaved-{number}", path.display())));
            let Some(copy) = names.into_iter().find(|copy| !copy.exists()) else { continue };
            report.notice(&match intercut_present::save_file(&copy, text.as_bytes()) {
                Ok(()) => format!("your unsaved work is in {}", copy.display()),
                Err(error) => format!("your unsaved work is lost: cannot write {}: {error}", copy.display()),
            });
        }
    }
}

struct Window<'a>(&'a mut Editor);

impl eframe::App for Window<'_> {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        if crate::interrupt::is_interrupted() {
            return ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
        self.0.ui(ui, frame.wgpu_render_state());
    }
}

pub(crate) fn run(adapter: impl GameAdapter, arguments: &Edit) -> Outcome {
    let mut editor = Editor::new(adapter, &arguments.map)?;
    let report = Report::new(false);
    editor.trial.language = arguments.language.name().map(String::from);
    if let Some(folder) = &arguments.assets {
        editor.use_assets(folder);
    }
    let ids: Names = editor.project.scene_ids().iter().collect();
    let first = arguments.scene.as_ref().map_or(Ok(0), |id| {
        ids.find(id)
            .ok_or_else(|| Exit::BadInput.because(format!("the map has no scene named `{id}`. {}", ids.advice(id))))
    })?;
    editor.switch_to(editor.project.scene_ids().into_iter().nth(first).unwrap_or_default());
    if let Some(map) = &editor.project.map {
        drop(arguments.language.apply(map.scenes(), &report));
    }
    let title = format!("Intercut: editing {}", arguments.map.display());
    let shown = crate::desktop::probe().map(|()| {
        let show = || crate::desktop::show(&title, [1440.0, 860.0], |_| Box::new(Window(&mut editor)));
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(show))
    });
    if editor.project.documents.revision > 0 {
        editor.rescue(&report);
    }
    let shown = shown.and_then(|shown| shown.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    shown.map(|()| Exit::Success).map_err(|why| Exit::BadInput.because(why))
}
