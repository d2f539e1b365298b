//! The slots that hold a cache's keys, and the one linked list that every policy orders them with.

use std::ops;

pub use super::index::Slot;
use super::index::{Index, Lane};
use crate::collections::prefetch;

/// One of a cache's lists, each from oldest to newest. The slot with its number is its anchor:
/// newer than its newest, and older than its oldest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Queue {
    #[default]
    First,
    Second,
    Third,
    /// Ghosts are keys that a policy remembers after evicting their values.
    FirstGhosts,
    SecondGhosts,
    /// Slots that hold no key. Only `newer` links them.
    Free,
}

const LEAD: usize = 8;
const QUEUES: usize = Queue::Free as usize + 1;

impl Queue {
    #[inline(always)]
    pub fn anchor(self) -> Slot {
        self as Slot
    }

    #[inline(always)]
    pub fn holds_values(self) -> bool {
        (self as u8) < Self::FirstGhosts as u8
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct SlotNode {
    pub key: u64,
    pub older: Slot,
    pub newer: Slot,
    /// In the capacity's unit, and at least 1.
    pub weight: u32,
    pub size: u32,
    /// After [`Slots::push`], a slot that was pushed a little later. Else the policy's own.
    pub note: u32,
    /// The policy's own; 0 on insertion.
    pub uses: u8,
    pub queue: Queue,
    lane: Lane,
}

pub struct Slots {
    nodes: Vec<SlotNode>,
    index: Index,
    weights: [u64; QUEUES],
    /// Following links costs a memory miss for each. These let an eviction see further ahead.
    recently_pushed: [([Slot; LEAD], usize); QUEUES],
    /// Only ever a hint.
    pub likely_victim: Slot,
}

impl Default for Slots {
    fn default() -> Self {
        let anchor =
            |slot| SlotNode { older: slot, newer: slot, queue: Queue::Free, ..SlotNode::default() };
        Self {
            nodes: (0..QUEUES as Slot).map(anchor).collect(),
            index: Index::with_room(0),
            weights: [0; QUEUES],
            recently_pushed: Default::default(),
            likely_victim: 0,
        }
    }
}

impl Slots {
    /// One more than the highest slot ever used.
    #[inline(always)]
    pub fn extent(&self) -> usize {
        self.nodes.len()
    }

    /// The slot of a key, which may be a ghost.
    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<Slot> {
        let nodes = self.nodes.as_slice();
        self.index.find(key, move |slot| nodes[slot as usize].key == key)
    }

    #[inline(always)]
    pub fn holds_value(&self, slot: Slot, key: u64) -> bool {
        self.nodes
            .get(slot as usize)
            .is_some_and(|node| node.key == key && node.queue.holds_values())
    }

    #[inline(always)]
    pub fn prefetch_key(&self, key: u64) {
        self.index.prefetch(key);
    }

    #[inline(always)]
    pub fn prefetch_node(&self, slot: Slot) {
        prefetch(&self.nodes, slot as usize);
    }

    #[inline(always)]
    pub fn guess(&self, key: u64) -> Slot {
        self.index.guess(key)
    }

    /// Gives an absent key a slot, which is in no queue yet.
    #[inline(always)]
    pub fn claim(&mut self, key: u64) -> Slot {
        let free = Queue::Free.anchor();
        let mut slot = self[free].newer;
        if slot == free {
            slot = self.grow();
        } else {
            self[free].newer = self[slot].newer;
        }
        self.assign(slot, key)
    }

    /// Gives an absent key the slot of another, which is in no queue.
    #[inline(always)]
    pub fn reassign(&mut self, slot: Slot, key: u64) -> Slot {
        self.unindex(slot);
        self.assign(slot, key)
    }

    #[inline(always)]
    fn unindex(&mut self, slot: Slot) {
        let SlotNode { key, lane, .. } = self[slot];
        self.index.remove(key, slot, lane);
    }

    #[inline(always)]
    fn assign(&mut self, slot: Slot, key: u64) -> Slot {
        let lane = self.index.insert(key, slot);
        let node = &mut self[slot];
        (node.key, node.lane) = (key, lane);
        slot
    }

    /// Forgets the key in a slot that is in no queue.
    #[inline(always)]
    pub fn release(&mut self, slot: Slot) {
        self.unindex(slot);
        let next_free = std::mem::replace(&mut self[Queue::Free.anchor()].newer, slot);
        let node = &mut self[slot];
        (node.newer, node.queue) = (next_free, Queue::Free);
    }

    #[inline(never)]
    fn grow(&mut self) -> Slot {
        let entries = self.nodes.len() - QUEUES + 1;
        if entries > self.index.room() {
            self.index = Index::with_room(entries);
            for (slot, node) in self.nodes.iter_mut().enumerate() {
                if node.queue != Queue::Free {
                    node.lane = self.index.insert(node.key, slot as Slot);
                }
            }
        }
        self.nodes.push(SlotNode { queue: Queue::Free, ..SlotNode::default() });
        self.nodes.len() as Slot - 1
    }

    #[inline(always)]
    pub fn weight(&self, queue: Queue) -> u64 {
        self.weights[queue as usize]
    }

    #[inline(always)]
    pub fn is_empty(&self, queue: Queue) -> bool {
        self.weight(queue) == 0
    }

    /// The queue's anchor if it is empty.
    #[inline(always)]
    pub fn oldest(&self, queue: Queue) -> Slot {
        self[queue.anchor()].newer
    }

    #[inline(always)]
    pub fn push(&mut self, queue: Queue, slot: Slot) {
        self.insert_after(self[queue.anchor()].older, queue, slot);
        let (recent, count) = &mut self.recently_pushed[queue as usize];
        *count = count.wrapping_add(1);
        let earlier = std::mem::replace(&mut recent[*count % LEAD], slot);
        self[earlier].note = slot;
    }

    /// Adds `slot` to `queue`, as the next newer than `older`.
    #[inline(always)]
    pub fn insert_after(&mut self, older: Slot, queue: Queue, slot: Slot) {
        self.weights[queue as usize] += u64::from(self[slot].weight);
        self[slot].queue = queue;
        let newer = self[older].newer;
        link(&mut self.nodes, older, slot, newer);
    }

    #[inline(always)]
    pub fn unlink(&mut self, slot: Slot) {
        self.unlink_from(self[slot].queue, slot);
    }

    #[inline(always)]
    fn unlink_from(&mut self, queue: Queue, slot: Slot) {
        self.weights[queue as usize] -= u64::from(self[slot].weight);
        cut(&mut self.nodes, slot);
    }

    /// Takes the oldest out of a queue that is not empty.
    #[inline(always)]
    pub fn pop(&mut self, queue: Queue) -> Slot {
        let slot = self.oldest(queue);
        self.unlink_from(queue, slot);
        self.prefetch_victim(self.oldest(queue));
        slot
    }

    /// Prepares to evict `slot`, which is long unused and so has left the processor's cache.
    #[inline(always)]
    pub fn prefetch_victim(&mut self, slot: Slot) {
        self.likely_victim = slot;
        self.index.prefetch(self[slot].key);
        self.prefetch_node(self[slot].newer);
        self.prefetch_node(self[slot].note);
    }

    /// Adds a slot whose place in the order does not matter, and leaves every `note` alone.
    #[inline(always)]
    pub fn add_unordered(&mut self, slot: Slot) {
        self.insert_after(Queue::First.anchor(), Queue::First, slot);
    }

    /// Makes a slot the newest of `queue`, which it is in.
    #[inline(always)]
    pub fn renew(&mut self, queue: Queue, slot: Slot) {
        let nodes = self.nodes.as_mut_slice();
        cut(nodes, slot);
        link(nodes, nodes[queue.anchor() as usize].older, slot, queue.anchor());
    }

    /// Makes a slot of any queue the newest of `queue`.
    #[inline(always)]
    pub fn move_to(&mut self, queue: Queue, slot: Slot) {
        let node = &mut self.nodes[slot as usize];
        self.weights[node.queue as usize] -= u64::from(node.weight);
        self.weights[queue as usize] += u64::from(node.weight);
        node.queue = queue;
        self.renew(queue, slot);
    }

    /// Forgets the oldest of a queue of ghosts.
    #[inline(always)]
    pub fn forget_oldest(&mut self, ghosts: Queue) {
        let slot = self.pop(ghosts);
        self.release(slot);
    }

    pub fn reweigh(&mut self, slot: Slot, weight: u32) {
        let node = &mut self.nodes[slot as usize];
        let total = &mut self.weights[node.queue as usize];
        *total = *total - u64::from(node.weight) + u64::from(weight);
        node.weight = weight;
    }

    /// The keys that have values.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.values().map(|(_, key)| key)
    }

    /// The slots that have values, and their keys.
    pub fn values(&self) -> impl Iterator<Item = (Slot, u64)> {
        let nodes = (0..).zip(&self.nodes);
        nodes.filter(|(_, node)| node.queue.holds_values()).map(|(slot, node)| (slot, node.key))
    }
}

#[inline(always)]
fn cut(nodes: &mut [SlotNode], slot: Slot) {
    let SlotNode { older, newer, .. } = nodes[slot as usize];
    nodes[older as usize].newer = newer;
    nodes[newer as usize].older = older;
}

#[inline(always)]
fn link(nodes: &mut [SlotNode], older: Slot, slot: Slot, newer: Slot) {
    let node = &mut nodes[slot as usize];
    (node.older, node.newer) = (older, newer);
    nodes[older as usize].newer = slot;
    nodes[newer as usize].older = slot;
}

impl ops::Index<Slot> for Slots {
    type Output = SlotNode;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &SlotNode {
        &self.nodes[slot as usize]
    }
}

impl ops::IndexMut<Slot> for Slots {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut SlotNode {
        &mut self.nodes[slot as usize]
    }
}
