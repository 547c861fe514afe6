//! The header in the repository is the one that the source makes.

use siltwater::EditKind;

/// The constant of a kind of edit, with the fields of `SiltEdit` that it reads.
fn constant(&kind: &EditKind) -> String {
    let reads = kind.parameters();
    let fields = [
        reads.paints.then(|| "`material`, `charge`".to_owned()),
        reads.filters.then(|| "`material` unless that is air".to_owned()),
        reads.amount.map(|(name, _)| format!("`amount` as the {name}")),
        reads.vector.map(|(name, _)| format!("`vector` as the {name}")),
        reads.lasts.then(|| "`steps`".to_owned()),
        reads.is_round.then(|| "a shape with a `radius`".to_owned()),
    ];
    let fields = Vec::from_iter(fields.into_iter().flatten()).join(", ");
    let fields = if fields.is_empty() { "only the shape" } else { &fields };
    let name = kind.name().to_uppercase();
    format!("\n/**\n * {} It reads {fields}.\n */\n#define SILT_EDIT_{name} {}\n", kind.about(), kind as u32)
}

#[test]
fn the_header_is_up_to_date() {
    let mut config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    config.after_includes = Some(EditKind::ALL.iter().map(constant).collect::<String>().trim_end().to_owned());
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap();
    assert!(!bindings.write_to_file("include/siltwater.h"), "the header was out of date, and has been rewritten");
}
