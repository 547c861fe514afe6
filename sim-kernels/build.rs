//! Tells the crate when it is built without optimisation, which `debug_assertions` does not.
//!
//! Such a build gives each value its own place on the stack, so a kernel that was inlined whole would need megabytes
//! of it. The operations on lanes, and the stages of the large kernels, are then left out of line.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
}
