//! Tables, for the terminal and for reports.

use std::fmt;

use comfy_table::{CellAlignment, presets};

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
        let mut cells = self.rows.iter().filter_map(|row| row.get(column));
        cells.any(|cell| cell.chars().count() > 40)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).add_rows(&self.rows);
        for column in table.column_iter_mut() {
            column.set_padding((0, 2));
            if !self.holds_text(column.index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        f.write_str(&table.trim_fmt())
    }
}
