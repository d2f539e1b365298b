#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A valid workload may rightly take hours, and a walk-through never does.
    cachelab_fuzz::exercise(
        "fuzz.toml".as_ref(),
        text,
        text.contains("[[step]]") && !text.contains("workload"),
    );
});
