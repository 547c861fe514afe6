//! What the plugin tells an app.

use std::fmt;

use bevy::prelude::*;

/// An event of the world, with the entities of its bodies. One of those may have been despawned since.
#[derive(Message, Clone, Copy, Debug, PartialEq, Deref)]
pub struct SiltwaterEvent {
    /// Its places are in cells.
    #[deref]
    pub event: siltwater::Event,
    /// That of its `body`.
    pub entity: Option<Entity>,
    /// That of its `other`.
    pub other_entity: Option<Entity>,
}

/// Something that the world has refused. The plugin logs it too, and goes on.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct SiltwaterError {
    /// The entity at fault.
    pub entity: Option<Entity>,
    /// The cause.
    pub cause: String,
}

impl SiltwaterError {
    pub(crate) fn of(entity: impl Into<Option<Entity>>, cause: impl fmt::Display) -> Self {
        Self { entity: entity.into(), cause: cause.to_string() }
    }

    pub(crate) fn report(self, errors: &mut MessageWriter<Self>) {
        error!("{self}");
        errors.write(self);
    }
}

impl fmt::Display for SiltwaterError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.entity {
            Some(entity) => write!(out, "entity {entity}: {}", self.cause),
            None => out.write_str(&self.cause),
        }
    }
}

impl std::error::Error for SiltwaterError {}
