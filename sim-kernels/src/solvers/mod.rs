//! The physics. Each solver advances one kind of thing by one step.

pub mod bearing;
pub mod bulk;
pub mod fish;
pub mod flight;
pub mod grains;
pub mod liquid;
pub mod moves;
pub mod seepage;
pub mod stamp;
pub mod statics;
pub mod thermal;
pub mod wind;
