//! Adds up the work that all threads have done, and lets the caller cancel the rest.

use std::ops::ControlFlow;
use std::sync::Mutex;

use crate::error::{Error, Result};

/// Is told each further share of the work that gets done. It fails to cancel the rest.
pub type Advance<'a> = &'a (dyn Fn(f64) -> Result<()> + Sync);

type Callback<'a> = &'a mut (dyn FnMut(f64) -> ControlFlow<()> + Send);

pub struct Progress<'a> {
    /// The share that is done, and whom to tell. `None` once the run is cancelled.
    state: Mutex<Option<(f64, Callback<'a>)>>,
}

impl<'a> Progress<'a> {
    pub fn new(callback: Callback<'a>) -> Self {
        Self { state: Mutex::new(Some((0.0, callback))) }
    }

    /// Another `share` of the work is done. Fails if the run has been cancelled.
    pub fn advance(&self, share: f64) -> Result<()> {
        // The lock is poisoned if the callback has panicked, and that panic is the one to report.
        let mut state = self.state.lock().map_err(|_| Error::cancelled())?;
        state.take_if(|(done, callback)| {
            *done = (*done + share).min(1.0);
            callback(*done).is_break()
        });
        if state.is_some() { Ok(()) } else { Err(Error::cancelled()) }
    }
}
