//! A map's story as a graph: what starts each scene, and what hears its beats, its answers and its end.

mod dot;
mod layout;

use intercut_present::Scenes;
use intercut_present::read::{Finding, Findings, Names};

use crate::game::{Condition, TriggerFormat};
use crate::text::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// With its index in the map.
    Trigger(usize),
    Scene,
    Beat,
    Answer,
}

pub(crate) struct Vertex {
    pub(crate) kind: Kind,
    /// The scene that it is, or is part of.
    pub(crate) scene: Option<String>,
    pub(crate) name: String,
    /// A trigger's other actions, or what sort of scene it is.
    pub(crate) detail: String,
    pub(crate) findings: Vec<Finding>,
}

pub(crate) struct Edge {
    pub(crate) ends: [usize; 2],
    /// It is empty for a plain `play`, and for what is part of a scene or hears such a part.
    pub(crate) label: String,
}

#[derive(Default)]
pub(crate) struct Story {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) edges: Vec<Edge>,
}

pub(crate) fn condition_of(when: &Node, format: &'static TriggerFormat) -> Option<&'static Condition> {
    format.conditions.iter().find(|condition| when.get(condition.format.keys[0][0].name).exists())
}

fn words_for(value: &Node) -> String {
    let named = || value.get("name").text().or(value.get("kind").text()).map(String::from);
    value.number().map(|number| number.to_string()).or_else(named).unwrap_or_else(|| value.texts().concat())
}

/// What sets a trigger off.
pub(crate) fn describe(trigger: &Node, format: &'static TriggerFormat) -> String {
    let when = trigger.get("when");
    let mut words = condition_of(when, format).map_or("a trigger with no `when`".into(), |condition| {
        condition.summary.replace("{}", &words_for(when.get(condition.format.keys[0][0].name)))
    });
    words.extend(when.get("option").text().map(|option| format!(" {option}")));
    words.extend(trigger.get("after").number().map(|after| format!(", {after} s later")));
    trigger.get("name").text().map_or(words.clone(), |name| format!("{name}: {words}"))
}

impl Story {
    /// `map` is the top of the file that these scenes were read from. A game whose triggers are in its own code has only
    /// the scenes and their parts.
    pub(crate) fn of(map: &Node, scenes: &Scenes, format: Option<&'static TriggerFormat>, findings: &Findings) -> Self {
        let mut story = Self::default();
        let triggers = if format.is_some() { map.get("triggers").items() } else { &[] };
        for ((index, trigger), format) in triggers.iter().enumerate().zip(format.iter().cycle()) {
            let actions =
                trigger.get("do").items().iter().filter(|it| !it.get("play").exists() && !it.get("stop").exists());
            let detail = actions.filter_map(|action| {
                let name = format.action_of(action)?.keys[0][0].name;
                Some(format!("{name} {}", words_for(action.get(name))))
            });
            story.add(Kind::Trigger(index), None, describe(trigger, format), detail.collect::<Vec<_>>().join(", "));
        }
        for rule in scenes.iter().map(|scene| scene.rule()) {
            let sort = if rule.is_transmission() { "transmission" } else { "scene" };
            let scene = story.add(Kind::Scene, Some(rule.id()), rule.id().into(), sort.into());
            let beats: Names = rule.beats().iter().map(|beat| beat.name()).collect();
            let beats = beats.spellings().iter().map(|name| (Kind::Beat, name.as_str(), "beat"));
            let options = rule.question().into_iter().flat_map(|question| question.options());
            for (kind, name, sort) in beats.chain(options.map(|option| (Kind::Answer, option.id(), "answer"))) {
                let part = story.add(kind, Some(rule.id()), name.into(), sort.into());
                story.edges.push(Edge { ends: [scene, part], label: String::new() });
            }
        }
        for (index, trigger) in triggers.iter().enumerate() {
            story.connect(index, trigger, triggers);
        }
        let file = scenes.source().map(|source| source.name());
        for finding in findings.iter() {
            story.mark(
                finding,
                triggers.iter().position(|it| Some(finding.file()) == file && it.span.contains(&finding.span().start)),
            );
        }
        story
    }

    fn add(&mut self, kind: Kind, scene: Option<&str>, name: String, detail: String) -> usize {
        self.vertices.push(Vertex { kind, scene: scene.map(String::from), name, detail, findings: Vec::new() });
        self.vertices.len() - 1
    }

    /// A trigger's vertex has its own index.
    fn connect(&mut self, own: usize, trigger: &Node, triggers: &[Node]) {
        let when = trigger.get("when");
        let is_any_or = |key: &str, name: &str| !when.get(key).exists() || when.get(key).is_name(name);
        for (index, vertex) in self.vertices.iter().enumerate() {
            let scene = vertex.scene.as_deref().unwrap_or_default();
            let heard = match vertex.kind {
                Kind::Scene => {
                    when.get("scene_ended").is_name(scene).then(|| when.get("reason").text().unwrap_or("ends"))
                }
                Kind::Beat => (when.get("beat").is_name(&vertex.name) && is_any_or("scene", scene)).then_some(""),
                Kind::Answer => {
                    (when.get("answered").is_name(scene) && is_any_or("option", &vertex.name)).then_some("")
                }
                Kind::Trigger(other) => when.get("dies").text().and_then(|name| {
                    triggers[other].get("do").items().iter().find_map(|action| {
                        let spawns = action.get("spawn").get("name").is_name(name).then_some("spawns");
                        spawns.or(action.get("kill").is_name(name).then_some("kills"))
                    })
                }),
            };
            self.edges.extend(heard.map(|label| Edge { ends: [index, own], label: label.into() }));
            for action in trigger.get("do").items().iter().filter(|_| vertex.kind == Kind::Scene) {
                let label = action.get("stop").is_name(scene).then_some("stops");
                let label = label.or(action.get("play").is_name(scene).then_some(""));
                self.edges.extend(label.map(|label| Edge { ends: [own, index], label: label.into() }));
            }
        }
    }

    /// A finding goes on the trigger that it points into, or on the part that it is about, or else on its scene.
    fn mark(&mut self, finding: &Finding, trigger: Option<usize>) {
        let kind = match finding.code() {
            "unheard-beat" => Kind::Beat,
            "unheard-option" => Kind::Answer,
            _ => Kind::Scene,
        };
        let is_about = |vertex: &Vertex| {
            (vertex.kind, vertex.scene.as_deref()) == (kind, finding.scene())
                && (kind == Kind::Scene || finding.message().contains(&format!("`{}` of", vertex.name)))
        };
        if let Some(index) = trigger.or_else(|| self.vertices.iter().position(is_about)) {
            self.vertices[index].findings.push(finding.clone());
        }
    }
}
