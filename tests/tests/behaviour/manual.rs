//! The manual against the code.

use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

#[test]
fn the_tutorial_shows_each_line_of_its_game_and_no_other() {
    let read = |path: &str| std::fs::read_to_string(root().join(path)).unwrap();
    let lines = |code: &str| {
        let is_shown = |line: &&str| {
            !line.is_empty() && !line.starts_with("//!") && !["#[cfg(test)]", "mod pictures;"].contains(line)
        };
        let mut lines = Vec::from_iter(code.lines().map(str::trim).filter(is_shown).map(str::to_owned));
        lines.sort();
        lines
    };
    let shown: String = read("docs/tutorial.md").split("```").filter_map(|block| block.strip_prefix("rust")).collect();
    assert_eq!(
        lines(&shown),
        lines(&["main", "rules"].map(|name| read(&format!("engine/game/src/bin/tutorial/{name}.rs"))).concat())
    );
}

#[test]
fn the_programs_in_the_manual_are_the_examples() {
    let read = |path: &str| std::fs::read_to_string(root().join(path)).unwrap();
    for (name, page) in [("machine", "bodies-in-a-game"), ("wires", "building")] {
        let example = read(&format!("engine/examples/{name}.rs"));
        assert!(read(&format!("docs/{page}.md")).contains(example.split_once("\n\n").unwrap().1), "{name}");
    }
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let pages = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in
        pages.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain([root().join("README.md")])
    {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in
            text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.starts_with("http"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let names = |line: &str| {
                line.starts_with('#') && line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-") == anchor
            };
            let is_there =
                anchor.is_empty() || std::fs::read_to_string(&target).is_ok_and(|text| text.lines().any(names));
            assert!(target.exists() && is_there, "{link} in {}", page.display());
        }
    }
}
