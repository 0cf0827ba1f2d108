//! The overlay's nodes.

use bevy::prelude::*;
use bevy::ui::FocusPolicy;
use intercut_present::Dial;

use crate::{CutsceneCamera, Settings};

pub(super) const GOLD: Color = Color::srgb(0.95, 0.8, 0.42);
pub(super) const BACKING: Color = Color::srgba(0.03, 0.03, 0.04, 0.96);

#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Slide,
    Fade,
    Bar,
    Dialogue,
    Portrait,
    Speaker,
    Line,
    Title,
    Caption,
    Summary,
    Hint,
    Question,
}

/// The height of a text, in hundredths of the window's.
#[derive(Component)]
pub(super) struct Size(f32);

#[derive(Component)]
pub(super) struct Overlay;

pub(super) fn show(node: &mut Mut<Node>, is_shown: bool) {
    node.reborrow().map_unchanged(|node| &mut node.display).set_if_neq(if is_shown {
        Display::Flex
    } else {
        Display::None
    });
}

pub(super) fn label(size: f32, ink: Color) -> impl Bundle {
    (Text::default(), TextColor(ink), Size(size))
}

pub(super) fn column() -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: vh(1), ..default() }
}

pub(super) fn spawn(
    mut commands: Commands,
    cameras: Query<Entity, With<CutsceneCamera>>,
    overlays: Query<(Entity, &UiTargetCamera), With<Overlay>>,
) {
    let Some(camera) = cameras.iter().next() else { return };
    if let Ok((overlay, target)) = overlays.single() {
        if target.0 != camera {
            commands.entity(overlay).insert(UiTargetCamera(camera));
        }
        return;
    }
    let whole = Node { position_type: PositionType::Absolute, width: percent(100), height: percent(100), ..default() };
    let padded = Node { padding: UiRect::axes(vh(2.5), vh(1.5)), max_width: percent(86), ..default() };
    let note = |part| (part, label(2.8, Color::WHITE), padded.clone(), BackgroundColor(BACKING));
    let words = (
        Node { flex_shrink: 1.0, ..column() },
        children![(Part::Speaker, label(2.8, GOLD)), (Part::Line, label(3.6, Color::WHITE))],
    );
    let dialogue = (
        Part::Dialogue,
        Node { column_gap: vh(2), align_items: AlignItems::Center, min_width: percent(50), ..padded.clone() },
        BackgroundColor(BACKING),
        children![
            (
                Part::Portrait,
                ImageNode::default(),
                Node { width: vh(16), height: vh(16), flex_shrink: 0.0, ..default() }
            ),
            words
        ],
    );
    let foot = (
        Node {
            position_type: PositionType::Absolute,
            bottom: vh(3),
            width: percent(100),
            align_items: AlignItems::Center,
            ..column()
        },
        children![
            note(Part::Summary),
            note(Part::Caption),
            dialogue,
            (Part::Question, Node { padding: padded.padding, ..column() }, BackgroundColor(BACKING))
        ],
    );
    let bar =
        |top, bottom| (Part::Bar, Node { top, bottom, height: px(0), ..whole.clone() }, BackgroundColor(Color::BLACK));
    let hint = Node { position_type: PositionType::Absolute, top: vh(2), right: vh(2), ..padded.clone() };
    commands.spawn((
        (Overlay, Name::new("Intercut's overlay"), UiTargetCamera(camera), GlobalZIndex(1000), FocusPolicy::Pass),
        Node { align_items: AlignItems::Center, justify_content: JustifyContent::Center, ..whole.clone() },
        children![
            (Part::Slide, ImageNode::default(), Node { width: Val::Auto, ..whole.clone() }),
            (Part::Fade, whole.clone()),
            bar(px(0), Val::Auto),
            bar(Val::Auto, px(0)),
            (Part::Title, label(8.0, Color::WHITE), TextShadow::default()),
            foot,
            (Part::Hint, label(2.8, Color::WHITE), BackgroundColor(BACKING), hint),
        ],
    ));
}

pub(super) fn size_text(settings: Res<Settings>, mut texts: Query<(Ref<Size>, &mut TextFont)>) {
    for (size, mut font) in texts.iter_mut().filter(|(size, _)| size.is_added() || settings.is_changed()) {
        font.font = settings.font.clone().into();
        font.font_size = FontSize::Vh(size.0 * settings.comfort.dial(Dial::TextSize));
    }
}
