//! Picks one of many weighted choices with a single draw (Walker, 1977).

use rand::Rng;

use super::streams::scale;

pub struct Alias(Vec<Column>);

/// The column's own choice is picked below the threshold, and the alias above.
struct Column {
    threshold: u64,
    alias: usize,
}

impl Alias {
    /// Vose's method: each column that is too short is topped up from one that is too tall.
    pub fn new(mut heights: Vec<f64>) -> Self {
        let mean = heights.iter().sum::<f64>() / heights.len() as f64;
        heights.iter_mut().for_each(|height| *height /= mean);
        let indexes = 0..heights.len();
        let mut columns: Vec<_> =
            indexes.clone().map(|alias| Column { threshold: 0, alias }).collect();
        let (mut short, mut tall): (Vec<_>, Vec<_>) =
            indexes.partition(|&index| heights[index] < 1.0);
        while let (Some(taker), Some(&giver)) = (short.pop(), tall.last()) {
            let threshold = (heights[taker] * u64::MAX as f64) as u64;
            columns[taker] = Column { threshold, alias: giver };
            heights[giver] -= 1.0 - heights[taker];
            if heights[giver] < 1.0 {
                short.extend(tall.pop());
            }
        }
        Self(columns)
    }

    #[inline(always)]
    pub fn draw(&self, rng: &mut impl Rng) -> usize {
        let (column, height) = scale(rng.next_u64(), self.0.len() as u64);
        let Column { threshold, alias } = self.0[column as usize];
        std::hint::select_unpredictable(height < threshold, column as usize, alias)
    }
}
