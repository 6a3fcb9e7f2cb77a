//! Sending a run to a Slurm cluster.

use crate::harness::slurm::Array;

/// The flags of `run` that send it to a cluster.
#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub(super) struct ClusterFlags {
    /// Submit the run to Slurm as N shards and a job that merges them; N%K runs K at a time
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    pub(super) slurm: Option<Array>,
    /// Options for sbatch, as in --sbatch '--partition=short --time=30'
    #[arg(long, value_name = "OPTIONS", requires = "slurm", allow_hyphen_values = true)]
    pub(super) sbatch: Vec<String>,
    /// Print the shell script that would submit the jobs, and submit nothing
    #[arg(long, requires = "slurm")]
    pub(super) print_script: bool,
}
