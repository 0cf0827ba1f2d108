//! The open files, their history, and how they stand to those on disk.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use intercut_present::limits::MAX_FILE_BYTES;
use intercut_present::read::Source;
use toml_edit::Value;

use super::encoding::encode_like;
use super::node::{Node, ValuePath};
use super::{comments, number, rewrite};

/// Undo goes back until the texts that it keeps are this large.
const HISTORY_BYTES: usize = 256 << 20;

struct Document {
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
pub(crate) struct Documents {
    documents: Vec<Document>,
    /// Every document's text, before each edit and after each undone one.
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

impl Document {
    fn is_unsaved(&self) -> bool {
        self.path.is_some() && self.disk.as_ref().is_none_or(|disk| disk.1.text() != self.source.text())
    }

    fn write(&mut self, source: Source) {
        self.tree = Rc::new(Node::parse(source.text()));
        self.source = source;
    }
}

impl Documents {
    /// Opens a file unless it is open, and gives its index. One that does not exist starts as `new`, if that is given.
    pub(crate) fn open(&mut self, path: &Path, new: Option<&str>) -> io::Result<usize> {
        if let Some(index) = self.documents.iter().position(|document| document.path.as_deref() == Some(path)) {
            return Ok(index);
        }
        let name = path.display().to_string();
        let (source, bytes) = match (read(path), new) {
            (Err(error), Some(text)) if error.kind() == io::ErrorKind::NotFound => (Source::new(name, text), None),
            (bytes, _) => bytes.and_then(|bytes| Ok((Source::from_bytes(name, &bytes)?, Some(bytes))))?,
        };
        let index = self.add_scrap(source.clone());
        self.documents[index].path = Some(path.into());
        self.documents[index].disk = bytes.map(|bytes| (bytes, source));
        Ok(index)
    }

    /// Adds a text that is never saved.
    pub(crate) fn add_scrap(&mut self, source: Source) -> usize {
        for texts in self.past.iter_mut().chain(&mut self.future) {
            texts.push(source.clone());
        }
        let tree = Rc::new(Node::parse(source.text()));
        self.documents.push(Document { path: None, source, tree, disk: None, stamp: None, clash: None });
        self.documents.len() - 1
    }

    pub(crate) fn source(&self, document: usize) -> &Source {
        &self.documents[document].source
    }

    /// The top of each file.
    pub(crate) fn tops(&self) -> Vec<ValuePath> {
        (0..self.documents.len()).map(ValuePath::top).collect()
    }

    pub(crate) fn named(&self, name: &str) -> Option<usize> {
        self.documents.iter().position(|document| document.source.name() == name)
    }

    /// A value as it is now. Later edits leave it as it is.
    pub(crate) fn at(&self, location: &ValuePath) -> Held {
        Held { tree: self.documents[location.document].tree.clone(), location: location.clone() }
    }

    /// A value as the author wrote it.
    pub(crate) fn written(&self, location: &ValuePath) -> String {
        self.source(location.document).text()[self.at(location).span.clone()].into()
    }

    /// The same without its comments and line ends, if it has any.
    pub(crate) fn on_one_row(&self, location: &ValuePath) -> String {
        let written = self.written(location);
        let value = written.parse().ok().filter(|_| written.contains('\n'));
        value.map_or(written, |value| rewrite::flattened(&value).to_string())
    }

    pub(crate) fn set(&mut self, location: &ValuePath, value: Value) {
        self.edit(location, |text, tree| rewrite::set(text, tree, &location.steps, value));
    }

    /// Sets many plain values of one file at once. The table of each must be there.
    pub(crate) fn set_all(&mut self, values: Vec<(ValuePath, Value)>) {
        let Some(top) = values.first().map(|(location, _)| ValuePath::top(location.document)) else { return };
        let values = values.into_iter().map(|(location, value)| (location.steps, value)).collect();
        self.edit(&top, |text, tree| rewrite::set_all(text, tree, values));
    }

    pub(crate) fn remove_items(&mut self, list: &ValuePath, mut indices: Vec<usize>) {
        indices.sort_by(|a, b| b.cmp(a));
        self.edit(list, |text, _| rewrite::remove_items(text, &list.steps, &indices));
    }

    pub(crate) fn remove(&mut self, location: &ValuePath) {
        if self.at(location).exists() {
            self.edit(location, |text, _| rewrite::remove(text, &location.steps));
        }
    }

    pub(crate) fn insert(&mut self, list: &ValuePath, index: usize, value: Value) -> ValuePath {
        self.edit(list, |text, tree| rewrite::insert(text, tree, &list.steps, index, vec![value]));
        list.item(index)
    }

    pub(crate) fn push(&mut self, list: &ValuePath, value: Value) -> ValuePath {
        self.insert(list, self.at(list).items().len(), value)
    }

    pub(crate) fn extend(&mut self, list: &ValuePath, values: Vec<Value>) {
        let count = self.at(list).items().len();
        self.edit(list, |text, tree| rewrite::insert(text, tree, &list.steps, count, values));
    }

    /// Puts a list in order of time, and gives the index that each entry had.
    pub(crate) fn sort(&mut self, list: &ValuePath) -> Vec<usize> {
        let times: Vec<_> = self.at(list).items().iter().map(Node::at).collect();
        let mut order: Vec<_> = (0..times.len()).collect();
        order.sort_by(|a, b| times[*a].total_cmp(&times[*b]));
        if !order.is_sorted() {
            self.edit(list, |text, _| rewrite::reorder(text, &list.steps, &order));
        }
        order
    }

    /// Adds an entry where its time belongs.
    pub(crate) fn insert_at(&mut self, list: &ValuePath, at: f64, rest: Vec<(&str, Value)>) -> ValuePath {
        let index = self.at(list).items().iter().filter(|other| other.at() <= at).count();
        self.insert(list, index, super::table([("at", number(at))].into_iter().chain(rest)))
    }

    /// Changes an entry's time, and gives where it then is in its list.
    pub(crate) fn retime(&mut self, entry: &ValuePath, at: f64) -> ValuePath {
        let (list, Some(from)) = (entry.parent(), entry.index()) else { return entry.clone() };
        self.set(&entry.key("at"), number(at));
        list.item(self.sort(&list).iter().position(|old| *old == from).unwrap_or(from))
    }

    /// Takes an edited text, unless it is not TOML. No comment is lost.
    pub(crate) fn rewrite(&mut self, document: usize, text: String) {
        let text = comments::keeping_those_of(self.source(document).text(), text);
        let tree = Node::parse(&text);
        self.has_refused |= !tree.exists();
        if tree.exists() {
            self.take(document, &text, tree);
        }
    }

    fn take(&mut self, document: usize, text: &str, tree: Node) {
        if text == self.source(document).text() {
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
        self.documents[document].source = Source::new(self.source(document).name(), text);
        self.documents[document].tree = Rc::new(tree);
        self.revision += 1;
    }

    fn edit(&mut self, location: &ValuePath, change: impl FnOnce(&str, &Node) -> Option<String>) {
        let document = &self.documents[location.document];
        match change(document.source.text(), &document.tree) {
            Some(text) => self.rewrite(location.document, text),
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
        for (document, source) in self.documents.iter_mut().zip(texts) {
            document.write(source);
        }
        self.is_midway = false;
        self.revision += 1;
    }

    fn texts(&self) -> Vec<Source> {
        self.documents.iter().map(|document| document.source.clone()).collect()
    }

    /// The texts that are not on disk, and their paths.
    pub(crate) fn unsaved(&self) -> impl Iterator<Item = (&Path, &str)> {
        let unsaved = self.documents.iter().filter(|document| document.is_unsaved());
        unsaved.filter_map(|document| Some((document.path.as_deref()?, document.source.text())))
    }

    /// Takes in files that have changed on disk, and says whether it did. Under unsaved work, a change is a
    /// [`clash`](Self::clash). Only with `is_thorough` is a file read whose time and size are the same.
    pub(crate) fn look_at_disk(&mut self, is_thorough: bool) -> Result<bool, String> {
        let revision = self.revision;
        let mut unreadable = None;
        for index in 0..self.documents.len() {
            let document = &mut self.documents[index];
            let Some(path) = &document.path else { continue };
            let stamp = path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
            if std::mem::replace(&mut document.stamp, stamp) == stamp && !is_thorough {
                continue;
            }
            match read(path) {
                Ok(bytes) if document.disk.as_ref().is_some_and(|disk| disk.0 == bytes) => document.clash = None,
                Ok(bytes) => {
                    document.clash = Some(bytes);
                    if !document.is_unsaved() {
                        self.settle(index, true);
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    document.disk = None;
                    document.clash = None;
                }
                Err(error) => unreadable = Some(format!("cannot read {}: {error}", path.display())),
            }
        }
        unreadable.map_or(Ok(self.revision != revision), Err)
    }

    /// A document whose file has changed, and why that file cannot be loaded, if it cannot.
    pub(crate) fn clash(&self) -> Option<(usize, Option<io::Error>)> {
        let (index, bytes) =
            self.documents.iter().enumerate().find_map(|(index, it)| Some((index, it.clash.as_ref()?)))?;
        Some((index, Source::from_bytes("", bytes).err()))
    }

    /// Ends a clash. Taking the file's text can be undone, and keeping ours lets the next save replace it.
    pub(crate) fn settle(&mut self, index: usize, takes_theirs: bool) {
        let document = &mut self.documents[index];
        let Some(bytes) = document.clash.take() else { return };
        match Source::from_bytes(document.source.name(), &bytes) {
            Ok(theirs) => {
                document.disk = Some((bytes, theirs.clone()));
                if takes_theirs {
                    self.end_step();
                    self.take(index, theirs.text(), Node::parse(theirs.text()));
                    self.end_step();
                }
            }
            Err(_) if takes_theirs => document.clash = Some(bytes),
            Err(_) => document.disk = Some((bytes, Source::new("", ""))),
        }
    }

    /// Writes what is unsaved. It writes nothing while there is a clash.
    pub(crate) fn save(&mut self) -> Result<(), String> {
        // A file that cannot be read may hold changes that saving would destroy.
        self.look_at_disk(true).map_err(|why| format!("Not saved: {why}"))?;
        if let Some((document, _)) = self.clash() {
            return Err(format!("Not saved: {} has changed on disk", self.source(document).name()));
        }
        for document in self.documents.iter_mut().filter(|document| document.is_unsaved()) {
            let Some(path) = &document.path else { continue };
            let bytes = encode_like(document.disk.as_ref().map_or(&[], |disk| &disk.0), document.source.text());
            let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            let written = folder.and_then(|()| intercut_present::save_file(path, &bytes));
            written.map_err(|error| format!("Not saved: cannot write {}: {error}", path.display()))?;
            document.disk = Some((bytes, document.source.clone()));
        }
        Ok(())
    }
}

pub(crate) struct Held {
    tree: Rc<Node>,
    location: ValuePath,
}

impl std::ops::Deref for Held {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.tree.down(&self.location.steps)
    }
}
