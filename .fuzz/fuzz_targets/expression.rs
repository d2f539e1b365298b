#![no_main]

libfuzzer_sys::fuzz_target!(|expression: &str| {
    for section in ["[table.derived]\nx", "[vars]\ny", "[cache]\nttl"] {
        let text = format!("[[step]]\nread = 'a'\n{section} = '''{expression}'''\n");
        cachelab_fuzz::exercise("fuzz.toml".as_ref(), &text, !expression.contains("'''"));
    }
});
