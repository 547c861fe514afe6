//! C can do all that Rust can: the C API uses each type that the engine exports, with each of its methods and variants.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use regex::Regex;
use syn::{ImplItem, Item, Type, Visibility};

/// What C has in another way, and how.
const OTHERWISE: &[(&str, &[&str])] = &[
    ("they are set once the body is there", &["Body::with_color", "Body::with_properties"]),
    (
        "a generator is given the cells themselves",
        &["Plot::cells_mut", "Plot::fill_with", "Plot::chunk", "Plot::materials"],
    ),
    ("it passes functions", &["Generator", "Inline", "Rayon", "Store"]),
    ("it has a constant for each", &["JointKind::name", "Stance::name"]),
    ("it passes the bytes of a mask, and so has them", &["Mask::circle", "Region::contains", "Region::mask"]),
    ("its map owns the store, and keeps it to a limit", &["MemoryStore::bytes"]),
    ("it has the call that returns an error", &["World::checkpoint", "World::rewind", "World::step"]),
    (
        "`silt_edit` takes every kind, with its parameters",
        &[
            "Edit::build",
            "Edit::displace",
            "Edit::erase",
            "Edit::force",
            "Edit::heat",
            "Edit::hold",
            "Edit::mark",
            "Edit::pin",
            "Edit::pour",
            "Edit::release",
            "Edit::soak",
            "Edit::with_fill",
        ],
    ),
    (
        "it lists the fish",
        &["FishView::headings", "FishView::numbers", "FishView::positions", "FishView::radii", "FishView::schools"],
    ),
    ("it is two calls", &["World::scatter_school"]),
    ("it is done one item at a time", &["World::cells", "World::ledger", "World::set_settings"]),
    (
        "another call gives the same",
        &["Scene::built_in", "Receipt::added", "Receipt::removed", "BodyId::index", "World::bounds", "World::paint"],
    ),
];

fn sources(folder: &Path) -> Vec<String> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { sources(&path) } else { vec![std::fs::read_to_string(path).unwrap()] })
        .collect()
}

fn items_of(folder: &str) -> impl Iterator<Item = Item> {
    sources(Path::new(folder)).into_iter().flat_map(|source| syn::parse_file(&source).unwrap().items)
}

/// Each as `Type::method`.
fn public_methods(item: Item) -> Vec<String> {
    let Item::Impl(block) = item else { return Vec::new() };
    let Type::Path(owner) = &*block.self_ty else { return Vec::new() };
    let owner = &owner.path.segments.last().unwrap().ident;
    let public = |item: &ImplItem| match item {
        ImplItem::Fn(own) if matches!(own.vis, Visibility::Public(_)) => Some(format!("{owner}::{}", own.sig.ident)),
        _ => None,
    };
    block.items.iter().filter_map(public).collect()
}

/// The C API as the compiler's intermediate code, in which each call of a method names its type.
fn resolved_code() -> String {
    // All of this is built already, and it lists the libraries.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir("../..").args(["test", "--no-run", "--message-format=json"]);
    let built = cargo.args((!cfg!(debug_assertions)).then_some("--release")).output().unwrap().stdout;
    let messages = serde_json::Deserializer::from_slice(&built).into_iter::<serde_json::Value>().map(Result::unwrap);

    let mut rustc = Command::new("rustc");
    rustc.args(["src/lib.rs", "--edition=2024", "--crate-type=lib", "--emit=mir=-"]);
    for message in messages.filter(|message| message["profile"]["opt_level"] != "0") {
        let name = message["target"]["name"].as_str().unwrap_or_default();
        let library =
            message["filenames"][0].as_str().map(Path::new).filter(|path| path.extension() == Some("rlib".as_ref()));
        if let Some(library) = library.filter(|_| name.starts_with("siltwater") || name == "libc") {
            rustc.arg(format!("--extern={name}={}", library.display())).arg("-L").arg(library.parent().unwrap());
        }
    }
    let output = rustc.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The groups of each match, joined as a path.
fn found(pattern: &str, text: &str) -> BTreeSet<String> {
    let joined =
        |own: regex::Captures| Vec::from_iter(own.iter().skip(1).flatten().map(|part| part.as_str())).join("::");
    Regex::new(pattern).unwrap().captures_iter(text).map(joined).collect()
}

#[test]
fn c_reaches_all_that_rust_does() {
    let exports = std::fs::read_to_string("../src/lib.rs").unwrap();
    let types = found(r"\b([A-Z]\w+)", &Vec::from_iter(found(r"pub use ([^;]+);", &exports)).join(" "));
    let methods = Vec::from_iter(items_of("../src").flat_map(public_methods));
    assert!(types.len() > 60 && methods.len() > 200);

    let code = resolved_code();
    let used_types = found(r"\b([A-Z]\w+)", &code);
    let used_methods = found(r"\b([A-Z]\w+)(?:(?:::)?<'_>)?>?::([a-z]\w*)", &code);
    let mut missing = BTreeSet::from_iter(types.difference(&used_types).cloned());
    missing.extend(methods.into_iter().filter(|method| !used_methods.contains(method)));

    // That code has only the numbers of the variants that a `match` names.
    let named = found(r"\b([A-Z]\w+)::([A-Z]\w*)", &sources(Path::new("src")).concat());
    for item in items_of("../src").chain(items_of("../../sim-kernels/src")) {
        let Item::Enum(choice) = item else { continue };
        let is_exported = matches!(choice.vis, Visibility::Public(_)) && types.contains(&choice.ident.to_string());
        if is_exported && !named.contains(&format!("{}::ALL", choice.ident)) {
            let variants = choice.variants.iter().map(|variant| format!("{}::{}", choice.ident, variant.ident));
            missing.extend(variants.filter(|variant| !named.contains(variant)));
        }
    }
    let excused = BTreeSet::from_iter(OTHERWISE.iter().flat_map(|group| group.1).map(|name| name.to_string()));
    assert_eq!(Vec::from_iter(missing.difference(&excused)), [""; 0], "C lacks these");
    assert_eq!(Vec::from_iter(excused.difference(&missing)), [""; 0], "these need no excuse");
}
