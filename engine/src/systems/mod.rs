//! Each system owns one kind of thing and steps it. It is given the grid, and sees neither `State` nor another system.

pub(crate) mod air;
pub(crate) mod bodies;
pub(crate) mod bulk;
pub(crate) mod cells;
pub(crate) mod fish;
pub(crate) mod flight;
pub(crate) mod stress;
pub(crate) mod wind;
