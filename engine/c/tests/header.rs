//! The header in the repository is the one that the source makes, and keeps all that a release has declared.

#[test]
fn the_header_is_up_to_date() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap();
    assert!(!bindings.write_to_file("include/siltwater.h"), "the header was out of date, and has been rewritten");
}

/// Each constant, type and function, without comments or layout.
fn declarations(header: &str) -> Vec<String> {
    let code =
        header.lines().filter(|line| !line.trim_start().starts_with("/*") && !line.trim_start().starts_with("* "));
    let code = Vec::from_iter(code.filter(|line| !["*", "*/"].contains(&line.trim()))).join("\n");
    code.split("\n\n").map(|item| Vec::from_iter(item.split_whitespace()).join(" ")).collect()
}

/// The first release's header was written by hand, and its program calls all of it.
#[test]
fn each_released_declaration_stands() {
    let today = declarations(include_str!("../include/siltwater.h"));
    let mut released = declarations(&std::fs::read_to_string("../../tests/released/0.1.1/siltwater.h").unwrap());
    assert!(released.iter().any(|item| item == "bool silt_step(struct SiltWorld *world);"));
    released.retain(|item| !today.contains(item));
    assert_eq!(released, [""; 0]);
}
