//! Prints measured figures beside their goals.

use serde_json::{Value, json};

use Goal::{AtLeast, AtMost};

/// A bound on a figure.
#[allow(missing_docs)]
#[derive(Clone, Copy)]
pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

/// The figures of one run.
pub struct Ratios {
    /// Each as it goes into the results.
    pub rows: Vec<Value>,
    /// Those of the machine.
    pub cores: usize,
}

impl Ratios {
    /// None yet.
    pub fn new(cores: usize) -> Self {
        Self { rows: Vec::new(), cores }
    }

    /// Prints a figure, and keeps it.
    pub fn add(&mut self, name: &str, value: f64, goal: Goal) {
        if self.rows.is_empty() {
            println!("\n{:<68}{:>10}  goal", "ratio, on one thread unless it says so", "measured");
        }
        let (goal, met) = match goal {
            AtLeast(least) => (format!("≥ {least}"), value >= least),
            AtMost(most) => (format!("≤ {most}"), value <= most),
        };
        println!("{name:<68}{value:10.3}  {goal:<8}{}", if met { "" } else { "missed" });
        self.rows.push(json!({"ratio": name, "value": value, "goal": goal, "met": met}));
    }
}
