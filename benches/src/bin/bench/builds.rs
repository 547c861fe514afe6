//! Times this build in turns with another build of the same program.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use siltwater::Lanes;
use siltwater_benches::timing::{median, take_turn};
use siltwater_benches::workloads;

use crate::ratios::{Goal, Ratios};

const SCALAR: &str = "scalar";

/// The other program must [`serve`].
pub fn compare(ratios: &mut Ratios, other: &Path) -> Result<()> {
    let mut child = Command::new(other).arg("--serve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut asks, answers) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
    let (mut answers, mut water) = (BufReader::new(answers).lines(), workloads::water(1024));
    let mut theirs_over_ours = |lanes: &str, turns: usize| -> Result<f64> {
        let turn = |_| -> Result<f64> {
            writeln!(asks, "{lanes}")?;
            let theirs: f64 = answers.next().context("it is not a build of this benchmark")??.parse()?;
            Ok(theirs / take_turn(&mut water))
        };
        Ok(median((0..turns).map(turn).collect::<Result<Vec<f64>>>()?))
    };
    ratios.add("1024² water: this build over the other", 1.0 / theirs_over_ours("auto", 31)?, Goal::AtMost(1.1));
    ratios.add("1024² water: scalar in the other over SIMD in this", theirs_over_ours(SCALAR, 11)?, Goal::AtLeast(5.0));
    drop(asks);
    Ok(child.wait().map(drop)?)
}

/// Answers each line of input, which names the lanes, with the time of a step.
pub fn serve() -> Result<()> {
    let mut water = workloads::water(1024);
    for line in std::io::stdin().lines() {
        water.world.set_lanes(if line? == SCALAR { Lanes::Scalar } else { Lanes::Auto });
        println!("{}", take_turn(&mut water));
    }
    Ok(())
}
