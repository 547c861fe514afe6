//! What goes wrong, and where.

use std::fmt;

/// The result of a call that checks its input.
pub type Result<T> = std::result::Result<T, Error>;

/// Input that was refused. The world is as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    line: Option<usize>,
    chunk: Option<[i32; 2]>,
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), line: None, chunk: None }
    }

    /// A name that is not among `known`, with the nearest one that is.
    pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let typed: String = name.to_lowercase().chars().take(64).collect();
        let likeness = |candidate: &str| {
            strsim::normalized_damerau_levenshtein(&typed, candidate) + strsim::jaro_winkler(&typed, candidate)
        };
        let known: Vec<&str> = known.into_iter().collect();
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = match nearest {
            Some(nearest) if likeness(nearest) > 1.1 || known.len() > 16 => format!("did you mean `{nearest}`?"),
            _ => format!("expected one of {}", known.join(", ")),
        };
        let shown: String = name.chars().take(64).flat_map(char::escape_debug).collect();
        Self::new(format!("unknown {what} `{shown}`; {hint}"))
    }

    /// Places the error, unless it already has a closer place.
    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }

    pub(crate) fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    /// A chunk of an endless map, and what has gone wrong with it.
    #[cfg(feature = "snapshot")]
    pub(crate) fn in_chunk([column, row]: [i32; 2], message: impl fmt::Display) -> Self {
        Self { chunk: Some([column, row]), ..Self::new(format!("chunk {column}, {row} of the map {message}")) }
    }

    /// The column and row of the chunk of an endless map that is at fault.
    pub fn chunk(&self) -> Option<[i32; 2]> {
        self.chunk
    }

    /// The line of the scene or library that is at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "line {line}: {}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

/// Refuses values outside a range, and so also NaN.
pub(crate) fn check_range(name: &str, values: &[f32], [least, most]: [f32; 2]) -> Result<()> {
    match values.iter().find(|value| !(least..=most).contains(value)) {
        Some(value) => Err(Error::new(format!("`{name}` must be from {least} to {most}, not {value}"))),
        None => Ok(()),
    }
}

/// The range of any coordinate or length. Further out, an `f32` no longer tells cells apart well.
pub(crate) const COORDINATES: [f32; 2] = [-1e6, 1e6];
/// The range of any velocity that is given. It is then held to the speed cap.
pub(crate) const VELOCITIES: [f32; 2] = [-1e3, 1e3];

#[cfg(feature = "snapshot")]
pub(crate) const DAMAGED: &str = "the snapshot is damaged: ";

#[cfg(feature = "snapshot")]
pub(crate) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::new(format!("{DAMAGED}{what}"))
}

#[cfg(feature = "snapshot")]
pub(crate) fn ensure(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(what)) }
}

pub(crate) const PUSHES: [f32; 2] = [-1e6, 1e6];
