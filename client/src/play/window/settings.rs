//! The comfort settings' page of the menu.

use eframe::egui::{Grid, Slider, Ui};
use intercut_present::{Comfort, Dial, Switch};

use crate::play::comfort_store::Store;
use intercut_tools::output::{Report, plain};
use intercut_tools::overlay::GOLD;

const DIALS: [(Dial, &str); 11] = [
    (Dial::FieldOfView, "Field of view"),
    (Dial::TurnSpeed, "Turning speed"),
    (Dial::Response, "Response curve"),
    (Dial::Shake, "Camera shake"),
    (Dial::Bob, "Head bob"),
    (Dial::TextSize, "Text size"),
    (Dial::TextBacking, "Text backing"),
    (Dial::VoiceVolume, "Voices"),
    (Dial::MusicVolume, "Music"),
    (Dial::AmbienceVolume, "Ambience"),
    (Dial::EffectsVolume, "Effects"),
];
const SWITCHES: [(Switch, &str); 5] = [
    (Switch::ReducedMotion, "Reduced motion: scenes as still shots"),
    (Switch::InvertX, "Invert left and right"),
    (Switch::InvertY, "Invert up and down"),
    (Switch::HoldToSkip, "Hold Escape to skip"),
    (Switch::NoBlur, "No blur in scenes"),
];

pub(super) struct Settings {
    store: Store,
    /// It is ahead of the store while a slider is dragged.
    pub(super) comfort: Comfort,
}

impl Settings {
    pub(super) fn load(report: &Report) -> Self {
        let store = Store::open();
        if let Some(notice) = store.notice() {
            report.notice(notice);
        }
        Self { comfort: store.comfort(), store }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        // Two to a row, so that the page fits a small window.
        for row in [&SWITCHES[..1], &SWITCHES[1..3], &SWITCHES[3..]] {
            ui.horizontal(|ui| {
                for (switch, label) in row.iter().copied() {
                    let mut is_on = self.comfort.is_on(switch);
                    ui.checkbox(&mut is_on, label);
                    self.comfort = self.comfort.with_switch(switch, is_on);
                }
            });
        }
        ui.spacing_mut().slider_width = 200.0;
        Grid::new("dials").show(ui, |ui| {
            for (dial, label) in DIALS {
                let mut value = self.comfort.dial(dial);
                ui.label(label);
                let decimals = if dial == Dial::FieldOfView { 0 } else { 2 };
                if ui.add(Slider::new(&mut value, dial.range()).fixed_decimals(decimals).trailing_fill(true)).changed()
                {
                    self.comfort = self.comfort.with_dial(dial, value);
                }
                ui.end_row();
            }
        });
        if ui.button("Reset to the defaults").clicked() {
            self.comfort = Comfort::new();
        }
        if let Some(notice) = self.store.notice() {
            ui.set_max_width(440.0);
            ui.colored_label(GOLD, plain(notice));
        }
    }

    /// Keeps them, if something has changed.
    pub(super) fn save(&mut self) {
        if self.store.comfort() != self.comfort {
            self.store.set(self.comfort);
        }
    }
}
