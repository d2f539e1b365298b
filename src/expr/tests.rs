use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn value(text: &str) -> Cell {
    let expr = Expr::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
    expr.evaluate(&|index| match expr.names()[index].text.as_str() {
        "max_age" | "cache.ttl" | "in-process_hits" => Cell::Number(60.0),
        "case" => "ttl only".into(),
        _ => Cell::Empty,
    })
}

#[test]
fn arithmetic_is_floating_point_with_the_usual_precedence() {
    for (text, expected) in [
        ("7 / 2", 3.5),
        ("2_000_000 * 6 / 86_400 * 3", 2e6 * 6.0 / 86_400.0 * 3.0),
        ("1 - 2 - 3", -4.0),
        ("-(1 + 2) * 1e-1", -3.0 * 0.1),
        ("max_age + 1", 61.0),
        ("min(3, cache.ttl, 2) + max(1, 2) + abs(-1) + sqrt(9) + ln(exp(0))", 8.0),
        ("`in-process_hits` * 10%", 6.0),
    ] {
        assert_eq!(value(text), Cell::Number(expected), "{text}");
    }
}

#[test]
fn conditions_compare_numbers_and_text() {
    for text in ["1 < 2 <= 2", "not 1 > 2 and case == 'ttl only'", "case != \"x\" or unknown > 1"] {
        assert_eq!(value(text), Cell::Bool(true), "{text}");
    }
    for text in ["1 < 3 < 2", "cache.ttl == 'none'", "unknown > 1 and false"] {
        assert_eq!(value(text), Cell::Bool(false), "{text}");
    }
}

#[test]
fn undefined_spreads() {
    for text in
        ["1 / 0", "ln(0)", "sqrt(-1) < 1", "min(unknown, 1)", "not unknown == 1", "case + 1"]
    {
        assert_eq!(value(text), Cell::Empty, "{text}");
    }
}

#[test]
fn errors_point_at_the_fault() {
    for (text, fault) in
        [("1 + * 2", "*"), ("a = 1", "="), ("0,5", ","), ("2 * 30s", "30s"), ("log(2)", "log")]
    {
        assert_eq!(&text[Expr::parse(text).unwrap_err().span], fault);
    }
}

#[test]
fn depth_and_length_are_limited() {
    assert!(Expr::parse(&"(".repeat(1000)).unwrap_err().message.contains("nest"));
    assert!(Expr::parse(&"1+".repeat(100_000)).unwrap_err().message.contains("parts"));
    assert_eq!(value(&format!("{}1", "1+".repeat(999))), Cell::Number(1000.0));
}

/// A fully bracketed expression and its value.
fn arithmetic() -> impl Strategy<Value = (String, f64)> {
    let number = (1..1000u32).prop_map(|number| (number.to_string(), f64::from(number)));
    number.prop_recursive(5, 30, 2, |inner| {
        (inner.clone(), 0..3usize, inner).prop_map(|((left, a), operator, (right, b))| {
            (
                format!("({left} {} {right})", ["+", "-", "*"][operator]),
                [a + b, a - b, a * b][operator],
            )
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

    #[test]
    fn agrees_with_rust((text, expected) in arithmetic()) {
        prop_assert_eq!(value(&text), Cell::Number(expected));
    }

    #[test]
    fn any_text_parses_or_has_an_error_within_it(text in "([-+*/()<>=!,'`%. e0-9_ş“]|min|not|and){0,12}") {
        match Expr::parse(&text) {
            Ok(_) => prop_assert!(value(&text).number().is_none_or(f64::is_finite)),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
    }
}
