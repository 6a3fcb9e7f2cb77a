//! Running an experiment on a Slurm cluster: an array of shards, then a job that merges them.

mod array;
mod checks;
mod script;
mod submit;

pub use array::Slurm;
pub use script::SlurmScript;
pub use submit::Submission;
