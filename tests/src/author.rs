//! Someone at the editor, with no display.

use std::path::{Path, PathBuf};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use intercut_tools::editor::Editor;

/// The editor, and the file that it has open.
pub struct Author {
    /// The window.
    pub window: Harness<'static, Editor>,
    path: PathBuf,
    held_keys: Modifiers,
}

impl Author {
    /// Opens the editor, with the file's folder for its assets, and waits for it.
    pub fn open(path: &Path) -> Self {
        let builder = Harness::builder().with_size([1440.0, 1400.0]).with_step_dt(0.1);
        let mut editor = intercut_client::test_hooks::editor(path).unwrap();
        editor.use_assets(path.parent().unwrap());
        let window = builder.build_ui_state(|ui, editor: &mut Editor| editor.ui(ui, None), editor);
        let mut author = Self { window, path: path.into(), held_keys: Modifiers::NONE };
        author.wait();
        author
    }

    /// Lets the editor finish its work, and look at the disk.
    pub fn wait(&mut self) {
        self.window.run_steps(6);
        while self.window.state().is_busy() {
            self.window.step();
        }
        self.window.run_steps(2);
    }

    /// Whether any widget's label holds these words.
    pub fn sees(&self, words: &str) -> bool {
        self.window.query_all_by_label_contains(words).next().is_some()
    }

    /// Where the last widget with this label is. An open list comes after all else.
    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        let found = self.window.query_all_by_label(label).rfind(|it| it.accesskit_node().role() != Role::Label);
        found.unwrap_or_else(|| panic!("there is no {label:?} in {:#?}", self.window)).rect()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.window.event(Event::PointerMoved(pos));
        self.window.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: self.held_keys,
        });
        self.window.step();
    }

    /// Presses at one place, and lets go at another.
    pub fn drag_from(&mut self, from: Pos2, by: Vec2) {
        self.button(from, true);
        for share in [0.25, 0.5, 0.75, 1.0].into_iter().filter(|_| by != Vec2::ZERO) {
            self.window.event(Event::PointerMoved(from + by * share));
            self.window.step();
        }
        self.button(from + by, false);
        self.window.run_steps(3);
    }

    /// Clicks a widget.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        if self.rect(label).center().y > 700.0 {
            self.scroll_to(label);
        }
        self.drag_from(self.rect(label).center(), Vec2::ZERO);
    }

    /// Does something with Shift held down.
    pub fn with_shift(&mut self, act: impl FnOnce(&mut Self)) {
        self.held_keys = Modifiers::SHIFT;
        self.window.event(Event::ModifiersChanged(self.held_keys));
        act(self);
        self.held_keys = Modifiers::NONE;
        self.window.event(Event::ModifiersChanged(self.held_keys));
        self.window.step();
    }

    /// Clicks in the view, at a share of its width and its height.
    pub fn click_in_view(&mut self, shares: [f32; 2]) {
        self.drag_from(self.rect("The view").lerp_inside(shares), Vec2::ZERO);
    }

    /// Chooses from a drop-down list.
    #[track_caller]
    pub fn choose(&mut self, list: &str, choice: &str) {
        self.click(list);
        self.scroll_to(choice);
        self.click(choice);
    }

    /// Brings a widget into view.
    #[track_caller]
    pub fn scroll_to(&mut self, label: &str) {
        self.window.get_all_by_label(label).last().unwrap().scroll_to_me();
        self.window.run_steps(6);
    }

    /// Types where the keyboard is.
    pub fn write(&mut self, text: &str) {
        self.window.event(Event::Text(text.into()));
        self.window.run_steps(2);
    }

    /// Types over what a box holds.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press(Modifiers::COMMAND, Key::A);
        self.write(text);
        self.press(Modifiers::NONE, Key::Tab);
        self.press(Modifiers::NONE, Key::Escape);
    }

    /// Presses a key.
    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.window.key_press_modifiers(modifiers, key);
        self.window.run_steps(2);
    }

    /// Moves the playhead to a share of the scene.
    pub fn scrub(&mut self, share: f32) {
        let area = self.rect("Timeline").shrink2(Vec2::X * 8.0);
        self.drag_from(area.lerp_inside([share, 0.02]), Vec2::ZERO);
    }

    /// Drags something along the timeline, by a share of the scene.
    #[track_caller]
    pub fn slide(&mut self, label: &str, share: f32) {
        self.drag_from(self.rect(label).center(), Vec2::X * share * (self.rect("Timeline").width() - 16.0));
    }

    /// Saves, and gives the file's text.
    pub fn save(&mut self) -> String {
        self.click("Save");
        String::from_utf8_lossy(&std::fs::read(&self.path).unwrap()).into()
    }
}
