//! Names the shared library, so that a program which is linked to it by a path does not keep that path.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("VENDOR") == "apple" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libsiltwater_c.dylib");
    } else if target("FAMILY") == "unix" {
        // It has no version, since cargo makes no link of such a name, and programs must run from its folder too.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libsiltwater_c.so");
    }
}
