//! Matter on its way between the grid and flight.

mod land;
mod launch;
mod takeoff;
