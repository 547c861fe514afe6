//! Moves all that a world holds when its grid scrolls over an endless map.

mod arrive;
mod beds;
mod depart;
mod parcel;

pub(crate) use arrive::{Arrival, materials_in};
pub(crate) use parcel::{Entities, Parcel};
