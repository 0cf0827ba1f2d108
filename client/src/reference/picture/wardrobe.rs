//! Loads the models that a map names. One that cannot be used leaves its built-in figure.

use std::collections::HashMap;
use std::sync::Arc;

use intercut_present::read::{Document, Finding};
use intercut_present::{Scenes, unusable_file};
use intercut_sim::skirmish::UnitKind;
use intercut_tools::assets::AssetFolder;
use intercut_tools::game::Dressing;
use intercut_tools::model::{Character, Tailoring};

use crate::reference::map::models::{MapModels, Mention, ModelSettings};
use crate::reference::world::World;
use crate::reference::world::looks::{CharacterId, Look, Looks};

/// What a model is used for, which says what clips it needs if it has a skeleton.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Prop,
    Walker,
    Fighter,
}

struct Loader<'a> {
    models: &'a MapModels,
    looks: Looks,
    /// By `model`. There is none for one that has failed.
    loaded: HashMap<String, Option<Look>>,
    findings: Vec<Finding>,
}

pub(crate) fn dressing(scenes: &Scenes, assets: &AssetFolder) -> Dressing<World> {
    let document = scenes.source().map(Document::parse);
    let models = document.as_ref().map(|document| MapModels::read(&document.root())).unwrap_or_default();
    let looks = Looks { assets: assets.clone(), ..Looks::default() };
    let mut loader = Loader { models: &models, looks, loaded: HashMap::new(), findings: Vec::new() };
    for (kind, mention) in &models.kinds {
        let look = loader.look(mention, if *kind == UnitKind::Buggy { Use::Prop } else { Use::Fighter });
        loader.looks.kinds.extend(look.map(|look| (*kind, look)));
    }
    for (name, mention) in &models.units {
        let look = loader.look(mention, Use::Fighter);
        loader.looks.units.extend(look.map(|look| (name.clone(), look)));
    }
    for mention in scenes.iter().flat_map(|scene| scene.models()) {
        let look = loader.look(mention, Use::Walker);
        loader.looks.actors.extend(look.map(|look| (mention.0.clone(), look)));
    }
    for (index, mention) in &models.props {
        let look = loader.look(mention, Use::Prop);
        loader.looks.props.extend(look.map(|look| (*index, look)));
    }
    let looks = Arc::new(loader.looks);
    Dressing::new(move |world: &mut World| world.dress(looks.clone()), loader.findings)
}

impl Loader<'_> {
    fn look(&mut self, (model, place): &Mention, purpose: Use) -> Option<Look> {
        if let Some(known) = self.loaded.get(model) {
            return *known;
        }
        let plain = ModelSettings { file: model.clone(), ..ModelSettings::default() };
        let settings = self.models.settings_of(model).cloned().unwrap_or(plain);
        let file = settings.file.clone();
        let look = match self.character(settings, purpose) {
            Ok(character) => {
                let (id, size) = (CharacterId(self.looks.characters.len() as u32), character.measurements);
                self.looks.characters.push((model.clone(), character));
                Some(Look { character: Some(id), height: size.height, radius: size.radius, head: size.head })
            }
            Err(why) => {
                let message = format!("the model `{file}` cannot be used, so the built-in one is drawn: {why}");
                if self.findings.iter().all(|finding| finding.message() != message) {
                    self.findings.push(unusable_file(place.clone(), message));
                }
                None
            }
        };
        *self.loaded.entry(model.clone()).or_insert(look)
    }

    fn character(&self, settings: ModelSettings, purpose: Use) -> Result<Character, String> {
        let ModelSettings { file, height, eyes, head, hide, dye, clips } = settings;
        let tailoring = Tailoring { height, eyes, head, hide, dye, clips: clips.into_iter().collect() };
        let character = Character::new(self.looks.assets.model(&file)?, &tailoring)?;
        let clips = character.clips;
        let needs = [
            ("idle", clips.idle, Use::Walker),
            ("walk", clips.walk, Use::Walker),
            ("attack", clips.attack, Use::Fighter),
            ("death", clips.death, Use::Fighter),
        ];
        match needs.into_iter().find(|(_, clip, from)| character.is_skinned() && clip.is_none() && purpose >= *from) {
            Some((name, ..)) => Err(format!("it has no clip for `{name}`. Name one in its `clips`, under `models`")),
            None => Ok(character),
        }
    }
}
