//! The command as a shell sees it.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

const SCENE: &str = "size = [70, 40]
[[fill]]
material = 'water'
rect = [1, 20, 34, 19]
[[fill]]
material = 'oil'
rect = [35, 20, 34, 19]
[[body]]
rects = [[20, 8, 16, 6]]
[[school]]
count = 3
rect = [5, 25, 50, 10]
";

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("s.toml"), SCENE).unwrap();
    folder
}

/// What it printed, or its message if it failed.
fn siltwater(folder: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_siltwater"));
    let output = command.current_dir(folder).env_remove("DISPLAY").args(arguments.split(' ')).output().unwrap();
    let [printed, message] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!message.contains("panicked"), "{message}");
    if output.status.success() { Ok(printed) } else { Err(message) }
}

fn report(folder: &Path, arguments: &str) -> Vec<Value> {
    siltwater(folder, &format!("{arguments} --report r.jsonl")).unwrap();
    std::fs::read_to_string(folder.join("r.jsonl"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_run_writes_its_report_cells_and_pictures() {
    let folder = folder();
    let lines = report(
        folder.path(),
        "run s.toml --steps 250 --every 100 --threads 2 --cells c.csv --png p.png --gif g.gif --scale 2",
    );
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line["step"].clone())), [0, 100, 200, 250]);
    let last = &lines[3];
    assert!(last["threads"] == 2 && last["awake_cells"] == 2800 && last["stage_ms"]["liquid"].as_f64() > Some(0.0));
    assert!(last["bodies"][0]["id"] == 0 && last["fish"][2]["radius"].as_f64() >= Some(1.0));
    assert!(
        lines[1]["events"].as_array().unwrap().iter().any(|event| event["kind"] == "submerged" && event["body"] == 0)
    );

    let cells = std::fs::read_to_string(folder.path().join("c.csv")).unwrap();
    assert!(cells.starts_with("x,y,material,fill,vx,vy,pressure,temperature\n"));
    let oil: f64 = cells
        .lines()
        .filter(|row| row.contains(",oil,"))
        .map(|row| row.split(',').nth(3).unwrap().parse::<f64>().unwrap())
        .sum();
    assert!(oil == 646.0 && last["ledger"]["oil"]["now"] == oil);
    let open = |name: &str| std::io::BufReader::new(std::fs::File::open(folder.path().join(name)).unwrap());
    assert_eq!(png::Decoder::new(open("p.png")).read_info().unwrap().info().size(), (140, 80));
    assert_eq!(gif::Decoder::new(open("g.gif")).unwrap().into_iter().count(), 26);
}

#[test]
fn a_resumed_run_on_other_threads_and_lanes_ends_alike() {
    let folder = folder();
    let whole = report(folder.path(), "run s.toml --steps 200 --threads 1");
    siltwater(folder.path(), "run s.toml --steps 120 --save w").unwrap();
    let rest = report(folder.path(), "resume w --steps 80 --threads 3 --lanes scalar --save w");
    assert!(rest[0]["hash"] == whole[0]["hash"] && rest[0]["step"] == 200 && rest[0]["lanes"] == "scalar");
}

#[test]
fn a_fault_is_named_and_harms_no_file() {
    let folder = folder();
    std::fs::write(folder.path().join("bad.toml"), SCENE.replace("oil", "oyl")).unwrap();
    let missing = format!("missing.toml: {}", std::fs::read(folder.path().join("missing.toml")).unwrap_err());
    let cases = [
        ("run bad.toml", "bad.toml: line 6: unknown material `oyl`; did you mean `oil`?"),
        ("run dam-brake", "did you mean `dam-break`?"),
        ("run missing.toml", &missing),
        ("run s.toml --cells s.toml", "named twice"),
        ("run s.toml --steps 99999999999 --report bad.toml --png no/p.png", "cannot write no/p.png"),
        ("run s.toml --every 0", "--every"),
        ("run s.toml --threads 9999", "`threads` must be"),
        ("resume s.toml", "not a Siltwater snapshot"),
    ];
    // Windows always has a display.
    for (arguments, expected) in cases.into_iter().chain(cfg!(unix).then_some(("view s.toml", "there is no display"))) {
        let message = siltwater(folder.path(), arguments).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    assert_eq!(std::fs::read_to_string(folder.path().join("s.toml")).unwrap(), SCENE);
}

#[test]
#[cfg(unix)]
fn a_save_that_runs_out_of_room_leaves_the_old_file_whole() {
    let folder = folder();
    siltwater(folder.path(), "run s.toml --steps 50 --save w").unwrap();
    let old = std::fs::read(folder.path().join("w")).unwrap();
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" resume w --steps 1 --save w";
    let cramped = Command::new("sh")
        .current_dir(folder.path())
        .args(["-c", script, env!("CARGO_BIN_EXE_siltwater")])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&cramped.stderr).contains("cannot write") && !cramped.status.success());
    assert_eq!((std::fs::read(folder.path().join("w")).unwrap(), folder.path().read_dir().unwrap().count()), (old, 2));
}

#[test]
fn each_listed_scene_runs_by_its_name() {
    let folder = folder();
    let listing = siltwater(folder.path(), "scenes").unwrap();
    assert!(listing.contains("dam-break"));
    for name in listing.lines().map(|line| line.split(' ').next().unwrap()) {
        assert_eq!(report(folder.path(), &format!("run {name} --steps 2"))[0]["step"], 2);
    }
}

/// Runs a line of shell, in which `$0` is the command, and returns what it printed.
#[cfg(unix)]
fn shell(folder: &Path, script: &str) -> String {
    let arguments = ["-ec", script, env!("CARGO_BIN_EXE_siltwater")];
    let output = Command::new("sh").current_dir(folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg(unix)]
fn outputs_go_through_streams_and_links_and_keep_a_private_mode() {
    let folder = folder();
    let script = "run='run s.toml --steps 3 --cells'
        $0 $run plain
        ln -s /dev/stdout out
        { echo head; $0 $run out; echo tail; } >redirected
        { echo head; cat plain; echo tail; } | cmp - redirected
        mkfifo pipe; cat pipe >piped & $0 $run pipe; wait; test -p pipe; cmp plain piped
        ln -s new dangling; $0 $run dangling; test -L dangling; cmp plain new
        chmod 600 new; $0 $run dangling; ls -l new";
    assert!(shell(folder.path(), script).starts_with("-rw-------"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_run_leaves_no_draft_behind() {
    let script = "timeout -s INT 0.5 $0 run s.toml --steps 99999999 --report r --save w || ls -A";
    assert_eq!(shell(folder().path(), script), "s.toml\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_stderr_that_takes_nothing_changes_no_exit_status() {
    let script = "$0 run s.toml --steps 1 2>/dev/full; $0 run missing.toml 2>/dev/full || echo $?";
    assert_eq!(shell(folder().path(), script), "1\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_scene_that_nearly_fits_in_memory_is_refused_and_never_aborts() {
    let folder = folder();
    let scene = "size = [1024, 1024]
        fill = [
            { material = 'water', rect = [1, 1, 1022, 1022] },
            { material = 'oil', rect = [300, 1, 10, 1022] },
            { material = 'sand', rect = [1, 500, 1022, 10] },
        ]
        body = [{ rects = [[100, 100, 800, 800]] }]";
    std::fs::write(folder.path().join("big.toml"), scene).unwrap();
    let fits = (60..400).step_by(12).find(|megabytes| {
        let run = "$0 run big.toml --steps 2 --threads 4 2>&1 && echo ran || echo $?";
        let said = shell(folder.path(), &format!("ulimit -v {}; {run}", megabytes << 10));
        assert!(said.ends_with("ran\n") || said.contains("not enough memory") && said.ends_with("\n1\n"), "{said}");
        said.ends_with("ran\n")
    });
    assert!(fits.is_some_and(|megabytes| megabytes > 60));
}

#[test]
#[cfg(unix)]
fn a_hard_link_sees_each_new_save_and_keeps_the_old_one_if_that_fails() {
    let script = "$0 run s.toml --steps 0 --save w; ln w link
        for steps in 90 0 90; do
            $0 run s.toml --steps $steps --save w; $0 run s.toml --steps $steps --save plain; cmp link plain
        done
        (trap '' XFSZ; ulimit -f 1; ! $0 resume w --steps 1 --save w); cmp link plain
        test w -ef link; ls -A";
    assert_eq!(shell(folder().path(), script), "link\nplain\ns.toml\nw\n");
}

#[test]
fn a_report_has_each_key_and_each_stage_that_the_manual_names() {
    let folder = folder();
    let scene = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/0.1.1/busy.toml");
    std::fs::copy(scene, folder.path().join("busy.toml")).unwrap();
    siltwater(folder.path(), "run busy.toml --report report --lanes portable").unwrap();
    let report = std::fs::read_to_string(folder.path().join("report")).unwrap();
    let keys = "step hash threads lanes ledger now added removed top_speed awake_cells flying step_ms mean median p99 \
        stage_ms edits ground cover plan air liquid forces moves sleep climate reactions pack flight buoyancy bodies fish \
        scroll id position angle velocity spin submerged_fraction tag stance joints force events kind body material \
        product cells at point normal impulse";
    for key in keys.split(' ') {
        assert!(report.contains(&format!("\"{key}\":")), "{key}");
    }
    for kind in "rope hinge slider spring weld broken detached changed burnt reacted".split(' ') {
        assert!(report.contains(&format!("\"kind\":\"{kind}\"")), "{kind}");
    }
}
