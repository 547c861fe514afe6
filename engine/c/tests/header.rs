//! The header in the repository is the one that the source makes.

#[test]
fn the_header_is_up_to_date() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap();
    assert!(!bindings.write_to_file("include/siltwater.h"), "the header was out of date, and has been rewritten");
}
