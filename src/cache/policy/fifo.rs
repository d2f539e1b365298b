//! First in, first out: the oldest entry goes, however often it is read.

use super::hooks::{Policy, Setup};
use crate::cache::slots::{Slot, Slots};
use crate::time::Nanos;

pub struct Fifo;

impl Policy for Fifo {
    fn new(_: &Setup) -> Self {
        Self
    }

    #[inline(always)]
    fn hit(&mut self, _: &mut Slots, _: Slot, _: Nanos) {}
}
