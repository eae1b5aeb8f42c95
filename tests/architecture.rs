//! The shape of `src/`, as docs/architecture.md gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each uses only those before it.
const ORDER: &str = "setters bytewise error limits geometry deadline evidence text budget source pdf font content ocr layout \
    table page document output lookup extract skill server batch cli";

/// The result has its own form of these, for callers.
const PUBLIC_FORMS: [&str; 4] = ["Block", "BlockKind", "Cell", "Table"];

/// The code of each file, without its comments and unit tests, by the path of its module.
struct Crate(BTreeMap<String, String>);

impl Crate {
    fn read() -> Self {
        let mut files = Self(BTreeMap::new());
        files.add(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "crate");
        files
    }

    fn add(&mut self, folder: &Path, parent: &str) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let module = match path.file_stem().unwrap().to_str().unwrap() {
                "main" => continue,
                "lib" | "mod" => parent.into(),
                name => format!("{parent}::{name}"),
            };
            if path.is_dir() {
                self.add(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                // A visibility is no import.
                let text = fs::read_to_string(&path).unwrap().replace("(in crate::", "(in ");
                let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
                let lines: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
                self.0.insert(module, lines.join("\n"));
            }
        }
    }

    /// The files that `module` names. A parent counts as naming all its children.
    fn imports(&self, module: &str) -> BTreeSet<&str> {
        let named = paths(&self.0[module]).into_iter().map(|path| self.file_of(module, &path));
        let children = self.0.keys().map(String::as_str).filter(|other| parent(other) == module);
        named.chain(children).filter(|other| *other != module).collect()
    }

    /// The file in which `path` ends, when it is written in `module`.
    fn file_of(&self, module: &str, path: &str) -> &str {
        let mut place = module.to_owned();
        for step in path.split("::") {
            place = match step {
                "crate" => step.into(),
                "self" => place,
                "super" => parent(&place).into(),
                _ if self.0.contains_key(&format!("{place}::{step}")) => format!("{place}::{step}"),
                _ if place == "crate" => format!("crate::{}", self.exporter(step)),
                _ => break,
            };
            if step.starts_with(char::is_uppercase) {
                break;
            }
        }
        self.0.get_key_value(&place).unwrap().0
    }

    /// The module from which `lib.rs` exports `name`.
    fn exporter(&self, name: &str) -> &str {
        let exports = self.0["crate"].split("\npub use ").skip(1).map(|rest| rest.split(';').next().unwrap());
        exports.filter(|export| words(export).any(|word| word == name)).flat_map(words).next().expect(name)
    }

    /// The types that `module` declares.
    fn types(&self, module: &str) -> impl Iterator<Item = &str> {
        self.0[module].lines().filter(|line| !line.starts_with(' ')).filter_map(|line| {
            let mut words = words(line).skip_while(|word| ["pub", "crate", "super", "in"].contains(word));
            words.next().filter(|word| ["struct", "enum", "trait", "type"].contains(word)).and(words.next())
        })
    }

    /// The types of which `module` is a part: those that it declares, or gives methods.
    fn owners(&self, module: &str) -> BTreeSet<&str> {
        let blocks = self.0[module].lines().filter(|line| line.starts_with("impl") && !line.contains(" for "));
        let extended =
            blocks.filter_map(|line| words(line).find(|word| word.len() > 1 && word.starts_with(char::is_uppercase)));
        self.types(module).chain(extended).collect()
    }
}

fn parent(module: &str) -> &str {
    module.rsplit_once("::").map_or("", |(parent, _)| parent)
}

/// The module of `src/` that holds `module`.
fn top(module: &str) -> &str {
    module.split("::").nth(1).unwrap_or_default()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character| !is_in_word(character)).filter(|word| !word.is_empty())
}

/// The paths in `code` that begin with `crate`, `self` or `super`, with their braces multiplied out.
fn paths(code: &str) -> Vec<String> {
    let (mut found, mut prefixes) = (Vec::new(), vec![String::new()]);
    for token in code.split_inclusive(|character| !is_in_word(character) && character != ':') {
        let path = prefixes.last().unwrap().clone()
            + token.trim_end_matches(|character| !is_in_word(character) && character != ':');
        if token.ends_with("::{") {
            prefixes.push(path);
            continue;
        }
        if ["crate::", "self::", "super::"].iter().any(|start| path.starts_with(start)) && !path.ends_with(':') {
            found.push(path);
        }
        if token.ends_with('}') && prefixes.len() > 1 {
            prefixes.pop();
        }
    }
    found
}

#[test]
fn paths_are_found_in_imports_and_in_code() {
    let code = "use super::{a, b::{C, D}};\nuse std::{e, f};\nfn g() { crate::h::i(self.j) }";
    assert_eq!(paths(code), ["super::a", "super::b::C", "super::b::D", "crate::h::i"]);
}

#[test]
fn each_module_uses_only_those_before_it() {
    let files = Crate::read();
    let rank =
        |module| words(ORDER).position(|name| name == top(module)).unwrap_or_else(|| panic!("add {module} to ORDER"));
    let mut faults = Vec::new();
    for module in files.0.keys().map(String::as_str).filter(|module| *module != "crate") {
        let later = files.imports(module).into_iter().filter(|used| rank(used) > rank(module));
        faults.extend(later.map(|used| format!("{module} uses {used}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn only_the_parts_of_one_type_import_each_other_in_a_circle() {
    let files = Crate::read();
    let modules = files.0.keys().filter(|module| ["batch", "cli", "content"].contains(&top(module)));
    let imports: BTreeMap<_, _> = modules.map(|module| (module.as_str(), files.imports(module))).collect();
    let leads_to = |start, goal| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![start]);
        while let Some(module) = next.pop() {
            next.extend(imports.get(module).into_iter().flatten().filter(|used| seen.insert(**used)));
        }
        seen.contains(goal)
    };
    let mut faults = Vec::new();
    for (&module, used) in &imports {
        let apart = used.iter().filter(|used| files.owners(module).is_disjoint(&files.owners(used)));
        let circular = apart.filter(|used| leads_to(**used, module));
        faults.extend(circular.map(|used| format!("{module} uses {used}, which leads back to it")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_type_name_means_one_thing() {
    let files = Crate::read();
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for module in files.0.keys() {
        let is_twin = |name: &&str| module == "crate::output::types" && PUBLIC_FORMS.contains(name);
        files.types(module).filter(|name| !is_twin(name)).for_each(|name| places.entry(name).or_default().push(module));
    }
    // A type's stand-in, for when its feature is off, is the same thing.
    let is_stand_in = |name: &str, module: &str| files.0[module].contains(&format!("enum {name} {{}}"));
    places.retain(|name, modules| modules.iter().filter(|module| !is_stand_in(name, module)).count() > 1);
    assert!(places.is_empty(), "{places:#?}");
}
