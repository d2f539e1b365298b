//! The application: how it reads, loads and writes, and what it has in flight.

mod flights;
mod loads;
mod reader;
mod reads;
mod writes;

use super::world::World;
use crate::cache::scope::Scope;
use crate::cache::{Policy, Slot};
use crate::design::Design;
use crate::workload::Request;
use loads::Loads;
use reads::ReadPath;
use writes::WritePath;

pub struct Client {
    reads: ReadPath,
    pub loads: Loads,
    pub writes: WritePath,
}

impl Client {
    pub fn new(design: &Design) -> Self {
        Self {
            reads: ReadPath::new(design),
            loads: Loads::new(design),
            writes: WritePath::new(design),
        }
    }

    #[inline(always)]
    pub fn read<P: Policy, S: Scope>(
        &mut self,
        request: &Request,
        number: u32,
        must_fail: bool,
        hint: Slot,
        world: &mut World<P, S>,
    ) {
        self.reads.read(request, number, must_fail, hint, &mut self.loads, world);
    }

    /// The requests, refreshes and cache actions that have not ended.
    pub fn unfinished(&self) -> usize {
        self.loads.len() + self.writes.len()
    }
}
