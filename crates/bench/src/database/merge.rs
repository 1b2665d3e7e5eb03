//! Joining the databases of a campaign's shards.

use std::path::Path;

use rusqlite::{OptionalExtension, TransactionBehavior};

use super::{Database, ensure_results, plain, unusable};
use crate::Error;

const FIRST_CONFLICT: &str = "
    SELECT format('%s %s, run %d, took %d cycles there and %d here', params, op, ours.number, theirs.cycles, ours.cycles)
    FROM series_map
    JOIN other.run AS theirs ON theirs.series = old
    JOIN main.run AS ours ON (ours.series, ours.number) = (new, theirs.number)
    JOIN main.series ON id = new
    WHERE ours.cycles != theirs.cycles LIMIT 1";

const DROP_MAPS: &str = "DROP TABLE campaign_map; DROP TABLE series_map; DROP TABLE function_map";

impl Database {
    /// The runs of one file, or of several together. The files are left as they are.
    pub fn union(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        if let [only] = paths {
            return Database::open(only.as_ref());
        }
        let mut union = Database::temporary()?;
        paths
            .iter()
            .try_for_each(|path| union.add_file(path.as_ref()))?;
        Ok(union)
    }

    /// Adds the runs of the `shards` to the database at `path`, which is created if need be. Each
    /// shard enters whole or not at all, and a run that is there already is not added again.
    pub fn merge(path: &Path, shards: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let shards = || shards.iter().map(AsRef::as_ref);
        shards().try_for_each(ensure_results)?;
        let mut database = Database::create(path)?;
        let is_other = |shard: &&Path| shard.canonicalize().ok() != path.canonicalize().ok();
        shards()
            .filter(is_other)
            .try_for_each(|shard| database.add_file(shard))?;
        Ok(database)
    }

    fn add_file(&mut self, path: &Path) -> Result<(), Error> {
        ensure_results(path)?;
        match self
            .copy_from(path)
            .map_err(|error| unusable(path, error))?
        {
            None => Ok(()),
            Some(conflict) => Err(unusable(
                path,
                format!("it disagrees on the same campaign: {conflict}"),
            )),
        }
    }

    /// Copies a file's rows, or else gives the first run on which it disagrees.
    fn copy_from(&mut self, path: &Path) -> rusqlite::Result<Option<String>> {
        let name = plain(path).into_os_string().into_encoded_bytes();
        self.connection
            .execute("ATTACH CAST(? AS TEXT) AS other", [name])?;
        let transaction = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute_batch(include_str!("merge.sql"))?;
        let conflict = transaction
            .query_row(FIRST_CONFLICT, [], |row| row.get(0))
            .optional()?;
        if conflict.is_none() {
            transaction.execute_batch(DROP_MAPS)?;
            transaction.commit()?;
        } else {
            transaction.rollback()?;
        }
        self.connection.execute_batch("DETACH other")?;
        Ok(conflict)
    }
}
