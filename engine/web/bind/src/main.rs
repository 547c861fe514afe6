//! Takes a compiled module, and the folder for the package.

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [path, folder] = [1, 2].map(|nth| std::env::args_os().nth(nth).context("it needs a module and a folder"));
    let mut bindgen = Bindgen::new();
    bindgen.input_path(path?).out_name("siltwater").web(true)?.typescript(true).omit_default_module_path(false);
    bindgen.remove_name_section(true).generate(folder?)
}
