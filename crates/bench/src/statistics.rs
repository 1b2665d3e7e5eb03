//! Summaries of many runs, in constant memory. The order in which the runs finished cannot change a digit.

use serde::Serialize;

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

impl Summary {
    /// The statistics of `count` values that arrive in rising order; all zero if there are none.
    pub fn of_sorted<E>(
        count: u64,
        values: impl Iterator<Item = Result<u64, E>>,
    ) -> Result<Self, E> {
        let middle = [count.saturating_sub(1) / 2, count / 2];
        let mut summary = Summary::default();
        let (mut total, mut squares) = (0u128, 0.0);
        for (rank, value) in (0..).zip(values) {
            let value = value?;
            if rank == 0 {
                summary.min = value;
            }
            summary.max = value;
            summary.median +=
                middle.iter().filter(|&&it| it == rank).count() as f64 * value as f64 / 2.0;
            // Welford's update, which loses nothing to a large mean.
            let before = value as f64 - summary.mean;
            total += u128::from(value);
            summary.mean = total as f64 / (rank + 1) as f64;
            squares += before * (value as f64 - summary.mean);
        }
        if count > 1 {
            summary.stddev = (squares / (count - 1) as f64).sqrt();
            summary.stderr = summary.stddev / (count as f64).sqrt();
        }
        Ok(summary)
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
