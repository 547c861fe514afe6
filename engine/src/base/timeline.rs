//! The edits that a scene has set for later steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::edit::Edit;
use super::region::Region;

/// By the step at whose start they are made, counted from 1. Checkpoints share it.
#[derive(Clone, Default)]
pub(crate) struct Timeline(pub(crate) Arc<BTreeMap<u64, Vec<TimedEdit>>>);

/// An edit, and any region that it keeps to.
pub(crate) type TimedEdit = (Edit, Option<Region>);
