//! One measurement from each turn.

use std::fmt;

/// It is empty for a peer that is missing, and is then shown so.
#[derive(Clone, Default)]
pub struct Series(pub Vec<f64>);

impl Series {
    pub fn add(&mut self, value: impl Into<Option<f64>>) {
        self.0.extend(value.into());
    }

    /// The ratio in each turn.
    pub fn over(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a / b).collect())
    }

    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self(self.0.iter().copied().map(change).collect())
    }

    /// The geometric mean in each turn, without the cases that were given up.
    pub fn mean_of(all: &[Self]) -> Self {
        let all =
            Vec::from_iter(all.iter().filter(|series| series.0.iter().all(|it| it.is_normal())));
        let turns = all.iter().map(|series| series.0.len()).min().unwrap_or(0);
        let logarithms = |turn: usize| all.iter().map(|series| series.0[turn].ln()).sum::<f64>();
        Self((0..turns).map(|turn| (logarithms(turn) / all.len() as f64).exp()).collect())
    }

    /// The least, the median and the most.
    pub fn spread(&self) -> Option<[f64; 3]> {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        Some([*sorted.first()?, sorted[sorted.len() / 2], *sorted.last()?])
    }

    pub fn median(&self) -> Option<f64> {
        self.spread().map(|[_, median, _]| median)
    }

    /// The median alone.
    pub fn short(&self, decimals: usize) -> String {
        match self.median() {
            None => "missing".into(),
            Some(f64::INFINITY) => "given up".into(),
            Some(median) => format!("{median:.decimals$}"),
        }
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some([least, median, most]) = self.spread().filter(|it| it[1].is_finite()) else {
            return f.write_str(&self.short(0));
        };
        let decimals = f.precision().unwrap_or(1);
        write!(f, "{median:.decimals$} ({least:.decimals$}–{most:.decimals$})")
    }
}
