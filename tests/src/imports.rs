//! Which modules of a crate import which, read from its source.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A module, or an item in one, from the crate's root.
type ModulePath = Vec<String>;

/// What one file names.
#[derive(Default)]
struct File {
    is_folder: bool,
    /// Every path in it that could lead into the crate.
    paths: Vec<ModulePath>,
    /// The names that its `use` lines bring in, and where from.
    aliases: BTreeMap<String, ModulePath>,
}

/// Every circle of imports among the children of one folder that passes through a folder. `sources` has each file's
/// path below `src`, and its text. A name that is re-exported counts as the module's that defines it.
pub fn circles(sources: &[(String, String)]) -> Vec<String> {
    let mut files = BTreeMap::new();
    for (path, text) in sources {
        let mut module: ModulePath = path.trim_end_matches(".rs").split('/').map(String::from).collect();
        let is_folder = module.pop_if(|last| last == "mod" || last == "lib").is_some();
        let mut file = File { is_folder, ..File::default() };
        scan(text.parse().expect("the source is Rust"), &module, &mut file);
        files.insert(module, file);
    }

    // An import is an edge between the two children of the innermost folder that holds both of its ends.
    let mut edges: BTreeMap<ModulePath, BTreeMap<ModulePath, String>> = BTreeMap::new();
    for (module, file) in &files {
        for path in &file.paths {
            let target = defining_module(path, &files);
            let shared = module.iter().zip(&target).take_while(|(ours, theirs)| ours == theirs).count();
            if shared < module.len().min(target.len()) {
                let why = format!("{} uses {}", module.join("::"), path.join("::"));
                edges.entry(module[..=shared].into()).or_default().entry(target[..=shared].into()).or_insert(why);
            }
        }
    }
    let folders = files.iter().filter(|(_, file)| file.is_folder);
    folders.filter_map(|(folder, _)| way(folder, folder, &edges, &mut BTreeSet::new())).collect()
}

/// The imports that lead from one module to another.
fn way(
    from: &ModulePath,
    to: &ModulePath,
    edges: &BTreeMap<ModulePath, BTreeMap<ModulePath, String>>,
    seen: &mut BTreeSet<ModulePath>,
) -> Option<String> {
    let onward = edges.get(from)?;
    if let Some(why) = onward.get(to) {
        return Some(why.clone());
    }
    onward.iter().find_map(|(next, why)| {
        let rest = if seen.insert(next.clone()) { way(next, to, edges, seen) } else { None };
        Some(format!("{why}, and {}", rest?))
    })
}

fn defining_module(path: &[String], files: &BTreeMap<ModulePath, File>) -> ModulePath {
    let known = (0..=path.len()).rev().find(|length| files.contains_key(&path[..*length])).unwrap_or(0);
    let (module, rest) = path.split_at(known);
    match rest.first().and_then(|name| files.get(module)?.aliases.get(name)) {
        // A name from another crate looks like a child that does not exist.
        Some(source)
            if source.len() > known + 1 && !files.contains_key(&source[..=known]) && source.starts_with(module) =>
        {
            module.into()
        }
        Some(source) if source != &path[..=known] => defining_module(&[source, &rest[1..]].concat(), files),
        _ => module.into(),
    }
}

fn scan(tokens: TokenStream, module: &[String], file: &mut File) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is_word = |index: usize, word: &str| matches!(tokens.get(index), Some(TokenTree::Ident(it)) if it == word);
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                let mut inner = module.to_vec();
                if index >= 2 && is_word(index - 2, "mod") {
                    inner.push(tokens[index - 1].to_string());
                }
                scan(group.stream(), &inner, file);
            }
            TokenTree::Ident(word) if word == "use" => {
                for (name, path) in expand(&tokens[index + 1..], module.to_vec()) {
                    file.aliases.insert(name, path);
                }
            }
            // The second `super` of `super::super` is not the start of a path.
            TokenTree::Ident(word)
                if (word == "crate" || word == "super") && !(index >= 3 && is_word(index - 3, "super")) =>
            {
                file.paths.extend(expand(&tokens[index..], module.to_vec()).into_iter().map(|(_, path)| path));
            }
            _ => {}
        }
    }
}

/// The paths of the tree that `tokens` start with, such as `a::{b, c as d}`, each with the name that it goes by.
fn expand(tokens: &[TokenTree], mut path: ModulePath) -> Vec<(String, ModulePath)> {
    match tokens {
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            let inner: Vec<TokenTree> = group.stream().into_iter().collect();
            let branches = inner.split(|token| token.to_string() == ",");
            branches.flat_map(|branch| expand(branch, path.clone())).collect()
        }
        [TokenTree::Ident(word), rest @ ..] => {
            match word.to_string().as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                name => path.push(name.into()),
            }
            match rest {
                [TokenTree::Punct(a), TokenTree::Punct(b), rest @ ..] if [a.as_char(), b.as_char()] == [':'; 2] => {
                    expand(rest, path)
                }
                [TokenTree::Ident(word), alias, ..] if word == "as" => vec![(alias.to_string(), path)],
                _ => vec![(path.last().cloned().unwrap_or_default(), path)],
            }
        }
        // A glob, or the start of a turbofish.
        [_, ..] => vec![(String::new(), path)],
        [] => Vec::new(),
    }
}
