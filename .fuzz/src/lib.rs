//! What the fuzz targets share. A finding is a panic, a hang or runaway memory.

use std::path::Path;
use std::sync::Once;

use cachelab::Scenario;

/// Reads the scenario, runs it if `may_run`, and renders any error.
pub fn exercise(path: &Path, text: &str, may_run: bool) {
    static ONE_THREAD: Once = Once::new();
    ONE_THREAD.call_once(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        pool.build_global().expect("the first pool");
    });
    let run = |scenario: Scenario| if may_run { scenario.run().map(drop) } else { Ok(()) };
    if let Err(error) = Scenario::parse(path, text).and_then(run) {
        assert!(error.to_string().starts_with("error"));
    }
}
