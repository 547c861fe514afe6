//! Takes a compiled module, and the folder for the package.

use anyhow::{Context, Result};
use walrus::{FunctionKind, Module};
use wasm_bindgen_cli_support::Bindgen;

/// Parts of the names of rapier's functions that need a soft body or a multibody. The engine makes neither, but the linker
/// cannot know that.
const UNREACHED: [&str; 11] = [
    "..SoftBody$GT$",
    "..SoftCollisionMesh$GT$",
    "..SoftBodySet$GT$4tear",
    "..SoftBodySet$GT$13split_cluster",
    "..SoftConstraintsSet$GT$17assemble_contacts",
    "..SoftConstraintsSet$GT$19solve_contact_chunk",
    "..SoftConstraintsSet$GT$22solve_color_constraint",
    "..SoftConstraintsSet$GT$22solve_shape_constraint",
    "13soft_contacts",
    "8SoftBody",
    "9Multibody",
];

/// Makes those trap, so that they and all that only they call are left out.
fn snip(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let name = function.name.as_deref().unwrap_or_default();
        let is_unreached = name.starts_with("_ZN8rapier2d") && UNREACHED.iter().any(|part| name.contains(part));
        if let (true, FunctionKind::Local(local)) = (is_unreached, &mut function.kind) {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}

fn main() -> Result<()> {
    let [path, folder] = [1, 2].map(|nth| std::env::args_os().nth(nth).context("it needs a module and a folder"));
    let mut module = Module::from_file(path?)?;
    snip(&mut module);
    let mut bindgen = Bindgen::new();
    bindgen.input_bytes("siltwater", module.emit_wasm()).web(true)?.typescript(true).omit_default_module_path(false);
    bindgen.remove_name_section(true).generate(folder?)
}
