//! Tables, for the terminal and for reports.

use std::fmt;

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

    /// Its first row.
    pub fn headings(&self) -> &[String] {
        &self.rows[0]
    }

    /// Its other rows.
    pub fn body(&self) -> &[Vec<String>] {
        &self.rows[1..]
    }

    /// Whether it has only headings.
    pub fn is_empty(&self) -> bool {
        self.body().is_empty()
    }

    /// Whether a column is flush left.
    pub fn holds_text(&self, column: usize) -> bool {
        column < self.text_columns
    }

    /// Whether a column's cells are so long that a page should wrap them.
    pub fn holds_prose(&self, column: usize) -> bool {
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
