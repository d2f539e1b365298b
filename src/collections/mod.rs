//! Containers for keys and for things that fall due, and the hints that keep large ones quick.

mod due_queue;
mod huge_pages;
mod key_map;
mod key_table;
mod prefetch;

pub use due_queue::DueQueue;
pub use key_map::{KeyMap, mix};
pub use key_table::KeyTable;
pub use prefetch::prefetch;
