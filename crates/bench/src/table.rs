//! Tables and numbers, for the terminal and for reports.

use std::fmt;

/// A whole number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A count with its noun: `1 run`, `2,000 runs`.
pub fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

/// The nearest whole number, with commas between its thousands.
pub fn rounded(number: f64) -> String {
    let sign = if number.round() < 0.0 { "-" } else { "" };
    format!("{sign}{}", grouped(number.abs().round() as u64))
}

/// Rows under headings. The first columns hold text, and the others numbers, flush right.
pub struct Table {
    text_columns: usize,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(text_columns: usize, headings: impl IntoIterator<Item = impl ToString>) -> Self {
        let headings = headings.into_iter().map(|it| it.to_string()).collect();
        Table {
            text_columns,
            rows: vec![headings],
        }
    }

    /// Adds a row.
    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub(crate) fn headings(&self) -> &[String] {
        &self.rows[0]
    }

    pub(crate) fn body(&self) -> &[Vec<String>] {
        &self.rows[1..]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.body().is_empty()
    }

    pub(crate) fn holds_text(&self, column: usize) -> bool {
        column < self.text_columns
    }

    /// Whether a column's cells are so long that a page should wrap them.
    pub(crate) fn holds_prose(&self, column: usize) -> bool {
        self.width(column) > 40
    }

    fn width(&self, column: usize) -> usize {
        let cells = self.rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let widths: Vec<usize> = (0..self.headings().len())
            .map(|it| self.width(it))
            .collect();
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if self.holds_text(column) {
                format!("{cell:width$}")
            } else {
                format!("{cell:>width$}")
            }
        };
        let line = |row: &Vec<String>| {
            let cells: Vec<String> = row.iter().zip(&widths).enumerate().map(pad).collect();
            cells.join("  ").trim_end().to_owned()
        };
        f.write_str(&self.rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}
