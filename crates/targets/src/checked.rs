//! Results that leave Rutile: nobody gets a key, a signature or a verdict that the host disputes.

use crate::{Done, Error, Job, Output, Target};

/// Runs a job, and gives the target's result only if the reference model has the same.
///
/// A signature has to be equal, and not merely valid: one from a wrong mask, or from a skipped
/// rejection, verifies and gives the key away.
pub fn run_checked(target: &dyn Target, job: &Job) -> Result<Done, Error> {
    let done = target.run(job)?;
    let fault = match (&done.output, &job.reference()?) {
        (Output::Signed(given), Output::Signed(right)) if given.signature == right.signature => {
            return Ok(done);
        }
        (given, right) if given == right => return Ok(done),
        (Output::KeyPair(_), _) => "gave a wrong key pair",
        (Output::Signed(_), _) => "gave a wrong signature",
        (Output::Verdict(true), _) => "accepted a signature that it must refuse",
        (Output::Verdict(false), _) => "refused a signature that it must accept",
        (Output::Encapsulated(_), _) => "gave a wrong encapsulation",
        (Output::SharedSecret(_), _) => "gave a wrong shared secret",
    };
    Err(Error::Fault(format!(
        "{} {fault}: the reference model of {} disagrees",
        target.name(),
        job.params()
    )))
}
