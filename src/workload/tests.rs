use super::trace::Format;
use super::trace::testing::{config, holding};
use super::*;
use crate::random::{Seed, Spread};

fn replaying(format: Format, text: &str) -> Workload {
    let origin = Origin::Trace(holding(&config(format), text));
    Workload { origin, length: None, value_size: None, seed: Seed::default() }
}

fn requests(workload: &Workload) -> Vec<Request> {
    let mut all = Vec::new();
    let keep = |batch: &[Request]| {
        all.extend_from_slice(batch);
        Ok(())
    };
    workload.for_each_batch(keep).unwrap();
    all
}

fn sizes(workload: &Workload) -> Vec<u32> {
    requests(workload).iter().map(|request| request.size).collect()
}

#[test]
fn a_missing_size_is_the_latest_of_its_key_or_else_the_mean() {
    let rows = [("a", "10"), ("b", "-"), ("c", "30"), ("c", "-"), ("d", "-")];
    let table = rows.map(|(key, size)| format!("{key},{size}\n")).concat();
    assert_eq!(sizes(&replaying(Format::Csv, &format!("key,size\n{table}"))), [10, 10, 30, 30, 20]);
    let line = |(key, size)| format!("::1 - - [1/Oct/2024:13:55:36] \"GET /{key}\" 200 {size}\n");
    let log = replaying(Format::AccessLog, &rows.map(line).concat());
    assert_eq!(sizes(&log), [10, 10, 30, 30, 20]);
    assert_eq!(sizes(&Workload { value_size: Some(Spread::Fixed(7.0)), ..log }), [10, 7, 30, 7, 7]);
}
