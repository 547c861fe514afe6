//! The edits that a scene has set for later steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::edit::Edit;

/// By the step at whose start they are made, counted from 1. Checkpoints share it.
#[derive(Clone, Default)]
pub(crate) struct Timeline(pub(crate) Arc<BTreeMap<u64, Vec<Edit>>>);
