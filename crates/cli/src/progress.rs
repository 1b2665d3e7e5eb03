//! Progress on standard error: a bar on a terminal, and an occasional line in a log.

use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rutile_text::grouped;

const SECONDS_BETWEEN_LINES: u64 = 10;

/// A count of finished work. The bar disappears when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    lines: AtomicU64,
}

impl Progress {
    pub fn new(what: &str, total: u64) -> Self {
        let template = "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left";
        let bar = ProgressBar::new(total)
            .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
            .with_message(what.to_owned())
            .with_finish(ProgressFinish::AndClear);
        Progress {
            bar,
            lines: AtomicU64::new(0),
        }
    }

    pub fn advance(&self, count: u64) {
        let bar = &self.bar;
        bar.inc(count);
        let due = bar.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if count > 0 && bar.is_hidden() && self.lines.fetch_max(due, Ordering::Relaxed) < due {
            let total = bar.length().unwrap_or_default();
            note!(
                "{}: {} of {}",
                bar.message(),
                grouped(bar.position()),
                grouped(total)
            );
        }
    }
}
