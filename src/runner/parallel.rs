//! The only threads in a run. Without the feature `threads`, the same work is done in turn.

#[cfg(feature = "threads")]
pub use rayon::{current_num_threads as threads, join};

#[cfg(not(feature = "threads"))]
pub fn threads() -> usize {
    1
}

#[cfg(not(feature = "threads"))]
pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

/// Does `work` on every item. Of several errors, the first in order wins.
pub fn try_map<T: Send, U: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<U, E> + Send + Sync,
) -> Result<Vec<U>, E> {
    #[cfg(feature = "threads")]
    let results: Vec<_> = {
        use rayon::prelude::*;
        Vec::from_iter(items).into_par_iter().with_max_len(1).map(work).collect()
    };
    #[cfg(not(feature = "threads"))]
    let results = items.into_iter().map(work);
    Result::from_iter(results)
}
