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
    /// The values that enclose the population's median with a confidence of 95%, in a large sample.
    #[serde(skip)]
    pub median_interval: [u64; 2],
}

impl Summary {
    /// The statistics of `count` values that arrive in rising order; all zero if there are none.
    pub fn of_sorted<E>(
        count: u64,
        values: impl Iterator<Item = Result<u64, E>>,
    ) -> Result<Self, E> {
        let middle = [count.saturating_sub(1) / 2, count / 2];
        // The rank of the population's median is binomial, with a deviation of half the root.
        let reach = (0.98 * (count as f64).sqrt()).ceil() as u64;
        let ends = [middle[0].saturating_sub(reach), middle[1] + reach];
        let mut summary = Summary::default();
        let (mut total, mut squares) = (0u128, 0.0);
        for (rank, value) in (0..).zip(values) {
            let value = value?;
            if rank == 0 {
                summary.min = value;
            }
            summary.max = value;
            for (end, last_rank) in summary.median_interval.iter_mut().zip(ends) {
                if rank <= last_rank {
                    *end = value;
                }
            }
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
    yy: i128,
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
        self.yy += y * y;
    }

    /// The intercept and the slope, unless all points have the same x.
    pub fn line(&self) -> Option<(f64, f64)> {
        let spread = self.n * self.xx - self.x * self.x;
        let slope = (self.n * self.xy - self.x * self.y) as f64 / spread as f64;
        let intercept = (self.y as f64 - slope * self.x as f64) / self.n as f64;
        (spread != 0).then_some((intercept, slope))
    }

    /// The standard error of the line's value at `x`. It takes three points.
    pub fn stderr_at(&self, x: f64) -> Option<f64> {
        let (_, slope) = self.line().filter(|_| self.n > 2)?;
        let n = self.n as f64;
        let x_squares = (self.n * self.xx - self.x * self.x) as f64 / n;
        let y_squares = self.yy as f64 - (self.y as f64).powi(2) / n;
        let residual = (y_squares - slope * slope * x_squares).max(0.0) / (n - 2.0);
        let distance = x - self.x as f64 / n;
        Some((residual * (1.0 / n + distance * distance / x_squares)).sqrt())
    }
}
