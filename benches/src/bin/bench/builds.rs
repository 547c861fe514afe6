//! Times another build of this program, in turns with this one.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};
use siltwater::Lanes;
use siltwater_benches::timing::{median, time_steps};
use siltwater_benches::workloads::{self, Workload};

use siltwater_benches::goals::{Goal, Ratios};

/// The steps in a turn.
const TURN: usize = 8;

/// Another build, which [serves](serve) until this is dropped.
pub struct Other {
    asks: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Other {
    pub fn start(program: &Path) -> Result<Self> {
        let mut child = Command::new(program).arg("--serve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (asks, answers) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
        std::thread::spawn(move || child.wait());
        Ok(Self { asks, answers: BufReader::new(answers).lines() })
    }

    /// The time that it takes for the next steps of a workload.
    fn time(&mut self, name: &str, steps: usize) -> Result<f64> {
        writeln!(self.asks, "{name} {steps}")?;
        Ok(self.answers.next().context("it is not a build of this benchmark")??.parse()?)
    }

    /// Its time for one workload over ours for another, as the median of some turns after some steps.
    fn gain(&mut self, theirs: &str, ours: &str, warm_up: usize, turns: usize) -> Result<f64> {
        let mut ours = named(ours)?;
        let mut turn = |steps: usize| Ok(self.time(theirs, steps)? / time_steps(&mut ours, steps).sum::<f64>());
        turn(warm_up)?;
        Ok(median((0..turns).map(|_| turn(TURN)).collect::<Result<Vec<f64>>>()?))
    }
}

fn named(name: &str) -> Result<Workload> {
    Ok(match name {
        "water" => workloads::water(1024),
        "sand" => workloads::sand(1024),
        "scalar" => {
            let mut water = workloads::water(1024);
            water.world.set_lanes(Lanes::Scalar);
            water
        }
        _ => bail!("no workload is called {name}"),
    })
}

/// For the same source with other compiler flags.
pub fn compare_flags(ratios: &mut Ratios, other: &mut Other) -> Result<()> {
    ratios.add("1024² water: this build over the other", 1.0 / other.gain("water", "water", 2, 31)?, Goal::AtMost(1.1));
    ratios.add(
        "1024² water: scalar in the other over SIMD in this",
        other.gain("scalar", "water", 2, 11)?,
        Goal::AtLeast(5.0),
    );
    Ok(())
}

/// Answers each line of input, which names a workload and a number of steps, with their time.
pub fn serve() -> Result<()> {
    let mut workloads: HashMap<String, Workload> = HashMap::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        let (name, steps) = line.split_once(' ').context("no number of steps")?;
        if !workloads.contains_key(name) {
            workloads.insert(name.to_owned(), named(name)?);
        }
        println!("{}", time_steps(workloads.get_mut(name).expect("just made"), steps.parse()?).sum::<f64>());
    }
    Ok(())
}
