//! A player's part in a scene: going on to the next line, scrolling a page, and voting.

use std::time::Duration;

use eframe::egui::{Align2, Event, Key, Order as Layer, PointerButton, Pos2, Vec2};
use intercut_present::Frame;
use intercut_sim::PlayingId;
use intercut_tools::overlay::scene::{Audience, Layout, Pictures};
use intercut_tools::overlay::{self, Canvas, GOLD, PARCHMENT, SHADE};

use super::touch;
use crate::play::Screen;

const OPTION_KEYS: [Key; 8] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8];
/// The share of what shows of a page that one press moves it by.
const PAGE_STEP: f32 = 0.85;
const ROW_STEP: f32 = 0.12;

#[derive(Default)]
pub(super) struct Reading {
    /// Where things were on the last frame, which is what the player pointed at.
    layout: Layout,
    /// The page that the player has scrolled, and how far.
    scrolled: Option<((PlayingId, Duration), f32)>,
}

/// What the player asked for on one frame.
#[derive(Default)]
pub(super) struct Wishes {
    pub(super) next_line: bool,
    pub(super) vote: Option<String>,
}

impl Reading {
    /// Whether a key is for reading or voting.
    pub(super) fn uses(key: Key) -> bool {
        OPTION_KEYS.contains(&key) || matches!(key, Key::Space | Key::PageDown | Key::PageUp | Key::H)
    }

    /// Whether a press here is for the scene, and not for the world under it.
    pub(super) fn covers(&self, at: Pos2) -> bool {
        self.layout.line.iter().chain(&self.layout.question).any(|area| area.contains(at))
    }

    pub(super) fn is_under_pointer(&self, canvas: &Canvas) -> bool {
        self.layout.scroll.is_some() && canvas.painter.ctx().pointer_hover_pos().is_some_and(|at| self.covers(at))
    }

    /// Takes this frame's input.
    pub(super) fn update(&mut self, canvas: &Canvas, frame: &Frame<'_>, has_keyboard: bool) -> Wishes {
        let context = canvas.painter.ctx();
        let (events, wheel) = context.input(|input| (input.events.clone(), input.smooth_scroll_delta.y));
        let is_ours = |at: Pos2| {
            canvas.rect.contains(at) && context.layer_id_at(at).is_none_or(|it| it.order == Layer::Background)
        };
        let options = frame.question().map_or(&[][..], |question| question.options());
        let scroll = self.layout.scroll.unwrap_or_default();
        let mut moved = if self.is_under_pointer(canvas) { -wheel } else { 0.0 };
        let (mut goes_on, mut chosen) = (false, None);
        for event in events {
            match event {
                Event::Key { key, pressed: true, repeat, .. } if has_keyboard => match key {
                    Key::Space => goes_on |= !repeat,
                    Key::PageDown => moved += PAGE_STEP * scroll.shown,
                    Key::PageUp => moved -= PAGE_STEP * scroll.shown,
                    Key::ArrowDown if frame.is_locked() => moved += ROW_STEP * scroll.shown,
                    Key::ArrowUp if frame.is_locked() => moved -= ROW_STEP * scroll.shown,
                    _ => chosen = OPTION_KEYS.iter().position(|option| *option == key && !repeat).or(chosen),
                },
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } if is_ours(pos) => {
                    chosen = self.layout.options.iter().position(|area| area.contains(pos)).or(chosen);
                    goes_on |= self.layout.line.is_some_and(|area| area.contains(pos));
                }
                _ => {}
            }
        }
        // Going on shows the rest of a page before it leaves it.
        if goes_on && scroll.has_more() {
            (goes_on, moved) = (false, moved + PAGE_STEP * scroll.shown);
        }
        if let Some(page) = page_of(frame).filter(|_| moved != 0.0) {
            self.scrolled = Some((page, scroll.offset + moved));
        }
        Wishes {
            next_line: goes_on,
            vote: chosen.and_then(|index| options.get(index)).map(|option| option.id().into()),
        }
    }

    /// Draws the scene's overlay. `is_attended` says whether there is a player to scroll a page and go on.
    pub(super) fn draw(
        &mut self,
        canvas: &Canvas,
        frame: &Frame<'_>,
        screen: &Screen<'_>,
        pictures: Pictures<'_>,
        is_attended: bool,
    ) {
        let is_readers = frame.scene().is_some_and(|scene| scene.rule().reader_limit().is_some()) && is_attended;
        let scrolled = self.scrolled.filter(|scrolled| Some(scrolled.0) == page_of(frame)).map(|scrolled| scrolled.1);
        let audience = Audience {
            scenario: Some(screen.scenario),
            seat: screen.seat,
            pointer: canvas.painter.ctx().pointer_hover_pos().filter(|_| is_attended && screen.seat.is_some()),
            scroll: scrolled.or(is_readers.then_some(0.0)),
        };
        self.layout = overlay::scene::draw(canvas, frame, frame.bars(), pictures, &audience);
        if let Some(area) = self.layout.line.filter(|_| is_readers && frame.has_next_line()) {
            let has_more = self.layout.scroll.is_some_and(|scroll| scroll.has_more());
            let ink = if frame.awaits_reader() { GOLD } else { PARCHMENT };
            let verb = if touch::has_no_keys(canvas.painter.ctx()) { "Tap" } else { "Space" };
            let words = &format!("{verb} {}", if has_more { "for more" } else { "to go on" });
            canvas.label(
                Align2::RIGHT_CENTER,
                area.right_top() - Vec2::X * 24.0 * canvas.unit,
                words,
                21.0,
                [ink, SHADE.blend(SHADE)],
            );
        }
    }
}

fn page_of(frame: &Frame<'_>) -> Option<(PlayingId, Duration)> {
    Some((frame.playing()?, frame.line()?.at()))
}
