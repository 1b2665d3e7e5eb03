//! `rutile targets`

use crate::Answer;

/// List the targets and what each offers
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Answer> {
    say!("This build has no targets.")?;
    Ok(Answer::Yes)
}
