//! Summaries of many runs. They hold counts and integer sums, so the order of the runs cannot
//! change a digit, and a value that recurs takes no more memory.

use std::collections::BTreeMap;

use serde::Serialize;

/// How often each value occurred.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Histogram(BTreeMap<u64, u64>);

/// The usual statistics of a sample.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Summary {
    /// The least value.
    pub min: u64,
    /// The middle value, or the mean of the middle two.
    pub median: f64,
    /// The arithmetic mean.
    pub mean: f64,
    /// The greatest value.
    pub max: u64,
    /// The sample standard deviation; 0 for a single value.
    pub stddev: f64,
    /// The standard error of the mean.
    pub stderr: f64,
}

impl Histogram {
    /// Counts a value.
    pub fn add(&mut self, value: u64) {
        *self.0.entry(value).or_default() += 1;
    }

    /// Each value with its count, in rising order.
    pub fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        self.0.iter().map(|(&value, &count)| (value, count))
    }

    /// The number of values.
    pub fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The sum of the values.
    pub fn total(&self) -> u64 {
        self.counts().map(|(value, count)| value * count).sum()
    }

    /// The statistics; all zero if there are no values.
    pub fn summary(&self) -> Summary {
        let Some(last) = self.count().checked_sub(1) else {
            return Summary::default();
        };
        let n = self.count() as f64;
        let mean = self.total() as f64 / n;
        let square = |(value, count)| count as f64 * (value as f64 - mean).powi(2);
        let stddev = (self.counts().map(square).sum::<f64>() / last.max(1) as f64).sqrt();
        Summary {
            min: self.ranked(0),
            median: (self.ranked(last / 2) + self.ranked(last.div_ceil(2))) as f64 / 2.0,
            mean,
            max: self.ranked(last),
            stddev,
            stderr: stddev / n.sqrt(),
        }
    }

    /// The value that has `rank` others before it.
    fn ranked(&self, rank: u64) -> u64 {
        let mut seen = 0;
        let found = self.counts().find(|(_, count)| {
            seen += count;
            seen > rank
        });
        found.map_or(0, |(value, _)| value)
    }
}

/// The sums for a least-squares line through points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LineFit {
    n: i128,
    x: i128,
    y: i128,
    xx: i128,
    xy: i128,
}

impl LineFit {
    /// Takes a point.
    pub fn add(&mut self, x: u64, y: u64) {
        let (x, y) = (i128::from(x), i128::from(y));
        self.n += 1;
        self.x += x;
        self.y += y;
        self.xx += x * x;
        self.xy += x * y;
    }

    /// The intercept and the slope, unless all points have the same x.
    pub fn line(&self) -> Option<(f64, f64)> {
        let spread = self.n * self.xx - self.x * self.x;
        let slope = (self.n * self.xy - self.x * self.y) as f64 / spread as f64;
        let intercept = (self.y as f64 - slope * self.x as f64) / self.n as f64;
        (spread != 0).then_some((intercept, slope))
    }
}
