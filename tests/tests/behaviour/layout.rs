//! Imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Module = Vec<String>;

/// Each module under a folder, with its source up to its tests.
fn read_modules(folder: &Path, path: &[String], all: &mut BTreeMap<Module, String>) {
    for entry in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = entry.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if ["mod", "lib"].contains(&&name[..]) { path.to_vec() } else { [path, &[name]].concat() };
        if entry.is_dir() {
            read_modules(&entry, &own, all);
        } else {
            all.insert(own, std::fs::read_to_string(entry).unwrap().split("mod tests").next().unwrap().to_owned());
        }
    }
}

/// The paths from the crate's root that a module imports.
fn imports(module: &[String], source: &str) -> Vec<Module> {
    let mut found = Vec::new();
    for (start, base) in [("use crate::", &[][..]), ("use super::", &module[..module.len().max(1) - 1])] {
        for statement in source.split(start).skip(1).map(|rest| rest.split(';').next().unwrap()) {
            let (stem, leaves) = statement.split_once('{').unwrap_or(("", statement));
            for leaf in leaves.trim_end_matches('}').split(',').map(str::trim).filter(|leaf| !leaf.is_empty()) {
                found.push([base, &Vec::from_iter(format!("{stem}{leaf}").split("::").map(str::to_owned))].concat());
            }
        }
    }
    found
}

/// Each pair of sibling modules of which the first, or a module within it, imports from the second.
fn arrows(root: &str) -> BTreeSet<(Module, Module)> {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root), &[], &mut modules);
    let mut arrows = BTreeSet::new();
    for (module, source) in &modules {
        for import in imports(module, source) {
            // A name that the root only passes on would hide where it comes from.
            assert!(modules.contains_key(&import[..1]) || import == ["Laws"], "{module:?} imports {import:?}");
            let shared = module.iter().zip(&import).take_while(|(a, b)| a == b).count();
            if shared < module.len().min(import.len()) && modules.contains_key(&import[..=shared]) {
                arrows.insert((module[..=shared].to_vec(), import[..=shared].to_vec()));
            }
        }
    }
    arrows
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for root in ["../engine/src", "../sim-kernels/src"] {
        let mut left = arrows(root);
        assert!(left.len() > 100);
        // An arrow to a module that imports nothing more is in no circle.
        while let Some(end) = left.iter().find(|(_, to)| left.iter().all(|(from, _)| from != to)).cloned() {
            left.remove(&end);
        }
        assert_eq!(left, BTreeSet::new());
    }
}

#[test]
fn layers_import_only_from_below_and_systems_not_from_each_other() {
    let engine = ["base", "grid", "systems", "state", "ops", "world", "io"];
    let kernels = ["simd", "base", "cell", "stencil", "solvers", "picture"];
    for (root, layers) in [("../engine/src", &engine[..]), ("../sim-kernels/src", &kernels)] {
        let height = |module: &[String]| layers.iter().position(|layer| *layer == module[0]).unwrap();
        for (from, to) in arrows(root) {
            assert!(height(&from) >= height(&to), "{from:?} imports {to:?}");
            assert!(from.len() != 2 || from[0] != "systems", "{from:?} imports {to:?}");
        }
    }
}
