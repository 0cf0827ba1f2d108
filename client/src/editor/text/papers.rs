//! The open files, their history, and how they stand to those on disk.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use intercut_present::limits::MAX_FILE_BYTES;
use intercut_present::read::Source;
use toml_edit::Value;

use super::encoding::encode_like;
use super::node::{Node, Spot};
use super::{number, rewrite};

/// Undo goes back until the texts that it keeps are this large.
const HISTORY_BYTES: usize = 256 << 20;

struct Paper {
    /// None for one that is never saved.
    path: Option<PathBuf>,
    source: Source,
    tree: Rc<Node>,
    /// The file as it was last read or written, and its text. None while there is no such file.
    disk: Option<(Vec<u8>, Source)>,
    stamp: Option<(SystemTime, u64)>,
    /// The file as it is now, if it has changed under unsaved work or cannot be read.
    clash: Option<Vec<u8>>,
}

#[derive(Default)]
pub(crate) struct Papers {
    papers: Vec<Paper>,
    /// Every paper's text, before each edit and after each undone one.
    past: Vec<Vec<Source>>,
    future: Vec<Vec<Source>>,
    /// Whether edits join the last step of the history, as during a drag.
    is_midway: bool,
    /// Goes up whenever any text changes.
    pub(crate) revision: u64,
    /// Whether an edit was asked for that the text has no place for.
    pub(crate) has_refused: bool,
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    use io::Read;
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Paper {
    fn is_unsaved(&self) -> bool {
        self.path.is_some() && self.disk.as_ref().is_none_or(|disk| disk.1.text() != self.source.text())
    }

    fn write(&mut self, source: Source) {
        (self.tree, self.source) = (Rc::new(Node::parse(source.text())), source);
    }
}

impl Papers {
    /// Opens a file unless it is open, and gives its index. One that does not exist starts as `new`, if that is given.
    pub(crate) fn open(&mut self, path: &Path, new: Option<&str>) -> io::Result<usize> {
        if let Some(index) = self.papers.iter().position(|paper| paper.path.as_deref() == Some(path)) {
            return Ok(index);
        }
        let name = path.display().to_string();
        let (source, bytes) = match (read(path), new) {
            (Err(error), Some(text)) if error.kind() == io::ErrorKind::NotFound => (Source::new(name, text), None),
            (bytes, _) => bytes.and_then(|bytes| Ok((Source::from_bytes(name, &bytes)?, Some(bytes))))?,
        };
        let index = self.add_scrap(source.clone());
        (self.papers[index].path, self.papers[index].disk) = (Some(path.into()), bytes.map(|bytes| (bytes, source)));
        Ok(index)
    }

    /// Adds a text that is never saved.
    pub(crate) fn add_scrap(&mut self, source: Source) -> usize {
        self.past.iter_mut().chain(&mut self.future).for_each(|texts| texts.push(source.clone()));
        let tree = Rc::new(Node::parse(source.text()));
        self.papers.push(Paper { path: None, source, tree, disk: None, stamp: None, clash: None });
        self.papers.len() - 1
    }

    pub(crate) fn source(&self, paper: usize) -> &Source {
        &self.papers[paper].source
    }

    pub(crate) fn named(&self, name: &str) -> Option<usize> {
        self.papers.iter().position(|paper| paper.source.name() == name)
    }

    /// A value as it is now. Later edits leave it as it is.
    pub(crate) fn at(&self, spot: &Spot) -> Held {
        Held { tree: self.papers[spot.paper].tree.clone(), spot: spot.clone() }
    }

    /// A value as the author wrote it.
    pub(crate) fn written(&self, spot: &Spot) -> String {
        self.source(spot.paper).text()[self.at(spot).span.clone()].into()
    }

    /// The same without its comments and line ends, if it has any.
    pub(crate) fn on_one_row(&self, spot: &Spot) -> String {
        let written = self.written(spot);
        let value = written.parse().ok().filter(|_| written.contains('\n'));
        value.map_or(written, |value| rewrite::flattened(&value).to_string())
    }

    pub(crate) fn set(&mut self, spot: &Spot, value: Value) {
        self.edit(spot, |text, tree| rewrite::set(text, tree, &spot.steps, value));
    }

    pub(crate) fn remove(&mut self, spot: &Spot) {
        if self.at(spot).exists() {
            self.edit(spot, |text, _| rewrite::remove(text, &spot.steps));
        }
    }

    pub(crate) fn insert(&mut self, list: &Spot, index: usize, value: Value) -> Spot {
        self.edit(list, |text, tree| rewrite::insert(text, tree, &list.steps, index, value));
        list.item(index)
    }

    pub(crate) fn push(&mut self, list: &Spot, value: Value) -> Spot {
        self.insert(list, self.at(list).items().len(), value)
    }

    /// Adds an entry where its time belongs.
    pub(crate) fn insert_at(&mut self, list: &Spot, at: f64, rest: Vec<(&str, Value)>) -> Spot {
        let index = self.at(list).items().iter().filter(|other| other.at() <= at).count();
        self.insert(list, index, super::table([("at", number(at))].into_iter().chain(rest)))
    }

    /// Changes an entry's time, and gives where it then is in its list.
    pub(crate) fn retime(&mut self, entry: &Spot, at: f64) -> Spot {
        let (list, Some(from)) = (entry.parent(), entry.index()) else { return entry.clone() };
        let others = self.at(&list);
        let is_before = |(index, other): &(usize, &Node)| *index != from && (other.at(), *index) < (at, from);
        let to = others.items().iter().enumerate().filter(is_before).count();
        self.set(&entry.key("at"), number(at));
        if to != from && from < others.items().len() {
            self.edit(&list, |text, _| rewrite::shift(text, &list.steps, from, to));
        }
        list.item(to)
    }

    pub(crate) fn replace(&mut self, paper: usize, text: &str) {
        if text == self.source(paper).text() {
            return;
        }
        if !std::mem::replace(&mut self.is_midway, true) {
            self.past.push(self.texts());
            self.future.clear();
            let mut bytes = 0;
            let kept = self.past.iter().rev().take_while(|texts| {
                bytes += texts.iter().map(|source| source.text().len()).sum::<usize>();
                bytes < HISTORY_BYTES
            });
            self.past.drain(..self.past.len() - kept.count().max(1));
        }
        let source = Source::new(self.source(paper).name(), text);
        self.papers[paper].write(source);
        self.revision += 1;
    }

    fn edit(&mut self, spot: &Spot, change: impl FnOnce(&str, &Node) -> Option<String>) {
        let paper = &self.papers[spot.paper];
        match change(paper.source.text(), &paper.tree) {
            Some(text) => self.replace(spot.paper, &text),
            None => self.has_refused = true,
        }
    }

    /// Makes the next edit a step of its own.
    pub(crate) fn end_step(&mut self) {
        self.is_midway = false;
    }

    pub(crate) fn can_go(&self, back: bool) -> bool {
        !if back { &self.past } else { &self.future }.is_empty()
    }

    /// Undoes or redoes one step.
    pub(crate) fn go(&mut self, back: bool) {
        let now = self.texts();
        let (from, to) = if back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        let Some(texts) = from.pop() else { return };
        to.push(now);
        self.papers.iter_mut().zip(texts).for_each(|(paper, source)| paper.write(source));
        (self.is_midway, self.revision) = (false, self.revision + 1);
    }

    fn texts(&self) -> Vec<Source> {
        self.papers.iter().map(|paper| paper.source.clone()).collect()
    }

    /// The texts that are not on disk, and their paths.
    pub(crate) fn unsaved(&self) -> impl Iterator<Item = (&Path, &str)> {
        let unsaved = self.papers.iter().filter(|paper| paper.is_unsaved());
        unsaved.filter_map(|paper| Some((paper.path.as_deref()?, paper.source.text())))
    }

    /// Takes in files that have changed on disk, and says whether it did. Under unsaved work, a change is a
    /// [`clash`](Self::clash). Only with `is_thorough` is a file read whose time and size are the same.
    pub(crate) fn look_at_disk(&mut self, is_thorough: bool) -> bool {
        let revision = self.revision;
        for index in 0..self.papers.len() {
            let paper = &mut self.papers[index];
            let Some(path) = &paper.path else { continue };
            let stamp = path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
            if std::mem::replace(&mut paper.stamp, stamp) == stamp && !is_thorough {
                continue;
            }
            match read(path) {
                Ok(bytes) if paper.disk.as_ref().is_some_and(|disk| disk.0 == bytes) => paper.clash = None,
                Ok(bytes) => {
                    paper.clash = Some(bytes);
                    if !paper.is_unsaved() {
                        self.settle(index, true);
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => (paper.disk, paper.clash) = (None, None),
                Err(_) => {}
            }
        }
        self.revision != revision
    }

    /// A paper whose file has changed, and why that file cannot be loaded, if it cannot.
    pub(crate) fn clash(&self) -> Option<(usize, Option<io::Error>)> {
        let (index, bytes) =
            self.papers.iter().enumerate().find_map(|(index, it)| Some((index, it.clash.as_ref()?)))?;
        Some((index, Source::from_bytes("", bytes).err()))
    }

    /// Ends a clash. Taking the file's text can be undone, and keeping ours lets the next save replace it.
    pub(crate) fn settle(&mut self, index: usize, takes_theirs: bool) {
        let paper = &mut self.papers[index];
        let Some(bytes) = paper.clash.take() else { return };
        match Source::from_bytes(paper.source.name(), &bytes) {
            Ok(theirs) => {
                paper.disk = Some((bytes, theirs.clone()));
                if takes_theirs {
                    self.end_step();
                    self.replace(index, theirs.text());
                    self.end_step();
                }
            }
            Err(_) if takes_theirs => paper.clash = Some(bytes),
            Err(_) => paper.disk = Some((bytes, Source::new("", ""))),
        }
    }

    /// Writes what is unsaved. It writes nothing while there is a clash.
    pub(crate) fn save(&mut self) -> Result<(), String> {
        self.look_at_disk(true);
        if let Some((paper, _)) = self.clash() {
            return Err(format!("Not saved: {} has changed on disk", self.source(paper).name()));
        }
        for paper in self.papers.iter_mut().filter(|paper| paper.is_unsaved()) {
            let Some(path) = &paper.path else { continue };
            let bytes = encode_like(paper.disk.as_ref().map_or(&[], |disk| &disk.0), paper.source.text());
            let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            let written = folder.and_then(|()| crate::atomic::write(path, &bytes));
            written.map_err(|error| format!("Not saved: cannot write {}: {error}", path.display()))?;
            paper.disk = Some((bytes, paper.source.clone()));
        }
        Ok(())
    }
}

pub(crate) struct Held {
    tree: Rc<Node>,
    spot: Spot,
}

impl std::ops::Deref for Held {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.tree.down(&self.spot.steps)
    }
}
