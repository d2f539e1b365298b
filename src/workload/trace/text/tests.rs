use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::time::SECOND;
use crate::workload::trace::testing::seeded;

fn seconds(text: &str) -> Result<f64> {
    Dates::default().stamp(text.as_bytes()).map(|stamp| (stamp / 1_000_000) as f64 / 1000.0)
}

#[test]
fn every_clear_spelling_of_a_date_time_gives_the_same_instant() {
    for text in [
        "2024-03-25T14:05:09Z",
        "2024-03-25 14:05:09",
        "2024/3/25 2:05:09 PM",
        "2024-03-25t19:35:09+05:30",
        "2024-03-25 09:05:09.000 -0500",
        "2024-03-25 17:05:09+03",
        "2024-03-25 14:05:09 UTC",
        "25/Mar/2024:16:05:09 +0200",
        "Mon, 25 Mar 2024 14:05:09 GMT",
        "March 25, 2024 14:05:09",
        "25.03.2024 14:05:09",
        "3/25/2024 14:05:09",
        "Monday, 25-MAR-2024 5:05:09pm GMT+3",
        "25Mar2024:14:05:09",
        "2024. 03. 25 14:05:09,000000000001",
    ] {
        assert_eq!(seconds(text).expect(text), 1_711_375_509.0, "{text}");
    }
    assert_eq!(seconds("1970-01-02 12:00:01,25 am").unwrap(), 86_401.25);
    assert_eq!(seconds("1970-01-02").unwrap(), 86_400.0);
    assert_eq!(seconds("1:00:02.5").unwrap(), 3602.5);
}

#[test]
fn a_date_is_not_taken_for_the_one_before() {
    let mut dates = Dates::default();
    let days =
        ["1970/1/2", "1970/1/21", "1970/1/2 0:00", "0:00", "3/3/1970", "1/13/1970", "2/1/1970"]
            .map(|text| dates.stamp(text.as_bytes()).unwrap() / (86_400 * SECOND));
    assert_eq!(days, [1, 20, 1, 0, 61, 12, 31]);
    assert!(dates.stamp(b"13/1/1970").unwrap_err().message().contains("not on the calendar"));
}

#[test]
fn doubtful_dates_are_refused() {
    for (text, cause) in [
        ("01/02/2024 10:00", "day or the month first"),
        ("01.02.2024", "day or the month first"),
        ("25/03/24", "not a number or a date-time"),
        ("2024-03-25 14:05 CST", "not a number or a date-time"),
        ("2024-03-25 24:05", "not a number or a date-time"),
        ("05:09.3", "not a number or a date-time"),
        ("2024-03-25T14:05[Europe/Paris]", "not a number or a date-time"),
        ("2024-085", "not a number or a date-time"),
        ("2024-03-25-01", "not a number or a date-time"),
        ("2. marraskuuta 2024", "not a number or a date-time"),
        ("2024-03-25 14:5", "not a number or a date-time"),
        ("2024-03-25T14:05:09+25:00", "not a number or a date-time"),
        ("2023-02-29", "not on the calendar"),
        ("2024-13-01", "not on the calendar"),
        ("1969-12-31", "not between"),
    ] {
        assert!(seconds(text).expect_err(text).message().contains(cause), "{text}");
    }
}

#[test]
fn numbers_are_read_exactly() {
    let nanos = |text: &str| Decimal::parse(text.as_bytes()).map(|number| number.times(SECOND));
    for text in ["1234.5", "+1234,50", "1,234.5", "1.234,5", "1 234,5", "1.2345E+3", "12345e-1"] {
        assert_eq!(nanos(text), Some(1_234_500_000_000), "{text}");
    }
    assert_eq!(nanos("1.7000000001234567894000000000e9"), Some(1_700_000_000_123_456_789));
    assert_eq!(nanos("1e999"), Some(u128::MAX));
    for text in ["", ".", "NaN", "inf", "-1", "1e", "12,34,5", "1.2.3", "0x10", "5s"] {
        assert_eq!(nanos(text), None, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn digits_agree_with_the_standard_library(text in "[0-9]{0,12}[/-@ a]?[0-9]{0,6}") {
        prop_assert_eq!(digits(text.as_bytes()), text.parse().ok());
    }

    #[test]
    fn iso_times_agree_with_jiff(nanos in 0..8_000_000_000_000_000_000u64, quarters in -48..56) {
        let instant = jiff::Timestamp::from_nanosecond(nanos.into()).unwrap();
        let offset = jiff::tz::Offset::from_seconds(quarters * 900).unwrap();
        let text = instant.display_with_offset(offset).to_string();
        prop_assert_eq!(Dates::default().stamp(text.as_bytes()).unwrap(), nanos);
    }
}
