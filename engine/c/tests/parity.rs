//! C can do all that Rust can: the source of the C API names each public function and each variant of the engine.

use std::collections::BTreeSet;
use std::path::Path;

use syn::{ImplItem, Item, Type, Visibility};

/// What C has in another way, and how.
const OTHERWISE: &[(&str, &[&str])] = &[
    ("they are set once the body is there", &["Body::with_color", "Body::with_properties"]),
    ("a generator is given the cells themselves", &["Plot::cells_mut", "Plot::fill_with"]),
    ("it has the call that returns an error", &["World::checkpoint", "World::rewind"]),
    (
        "`silt_edit` takes every kind, with its parameters",
        &[
            "Edit::build",
            "Edit::displace",
            "Edit::erase",
            "Edit::hold",
            "Edit::mark",
            "Edit::pin",
            "Edit::pour",
            "Edit::release",
            "Edit::soak",
            "Edit::with_fill",
        ],
    ),
    ("it lists the fish", &["FishView::headings", "FishView::numbers", "FishView::positions", "FishView::radii"]),
    ("it is two calls", &["World::scatter_school"]),
    ("it is done one item at a time", &["World::ledger", "World::set_settings"]),
    ("another call gives the same", &["Scene::built_in", "Receipt::added", "Receipt::removed"]),
];

fn sources(folder: &Path) -> Vec<String> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { sources(&path) } else { vec![std::fs::read_to_string(path).unwrap()] })
        .collect()
}

/// Each as its type and its name.
fn public_names(item: Item) -> Vec<(String, String)> {
    match item {
        Item::Impl(block) => {
            let Type::Path(owner) = &*block.self_ty else { return Vec::new() };
            let owner = owner.path.segments.last().unwrap().ident.to_string();
            let names = block.items.into_iter().filter_map(|item| match item {
                ImplItem::Fn(function) if matches!(function.vis, Visibility::Public(_)) => Some(function.sig.ident),
                _ => None,
            });
            names.map(|name| (owner.clone(), name.to_string())).collect()
        }
        Item::Enum(choice) if matches!(choice.vis, Visibility::Public(_)) => {
            choice.variants.iter().map(|variant| (choice.ident.to_string(), variant.ident.to_string())).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn c_reaches_all_that_rust_does() {
    let code = sources(Path::new("src"))
        .concat()
        .lines()
        .filter(|line| !line.trim().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n");
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_used = |name: &str| {
        let mut places = code.match_indices(name).map(|(at, _)| (&code[..at], &code[at + name.len()..]));
        let is_variant = name.starts_with(char::is_uppercase);
        places.any(|(before, after)| {
            (before.ends_with(['.', ':']) || is_variant && !before.ends_with(is_word)) && !after.starts_with(is_word)
        })
    };
    let items = sources(Path::new("../src")).into_iter().flat_map(|source| syn::parse_file(&source).unwrap().items);
    let all = Vec::from_iter(items.flat_map(public_names));
    assert!(all.len() > 200);
    let missing = BTreeSet::from_iter(
        all.iter().filter(|(_, name)| !is_used(name)).map(|(owner, name)| format!("{owner}::{name}")),
    );
    let excused = BTreeSet::from_iter(OTHERWISE.iter().flat_map(|group| group.1).map(|name| name.to_string()));
    assert_eq!(missing, excused, "what C lacks, and what it is excused from");
}
