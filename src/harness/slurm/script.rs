//! The shell script that submits a run.
//!
//! The experiment travels inside the job, so a task that is requeued days later runs what was
//! submitted, and takes no command from any file.

use std::path::{self, Path, PathBuf};

use super::array::Slurm;
use crate::base::error::{Context, Error, Result};
use crate::harness::experiment::Experiment;
use crate::results::folder::RunFolder;

/// Where the shards' own run folders lie inside the run folder.
pub(super) const SHARDS: &str = "slurm/shards";
pub(super) const LOGS: &str = "slurm/logs";
/// Where `--force` keeps the old shards until Slurm has accepted the new jobs.
const REPLACED: &str = "slurm/replaced";
/// The merge job's status for wrong answers or crashes. `sbatch --wait` itself gives 1 for any signal.
const FAULTS: u8 = 3;
/// Begins each line that the script prints for a job. The job's id ends it.
pub(super) const SUBMITTED: &str = "Submitted the";

/// The script that submits an experiment, from [`Slurm::script`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlurmScript {
    /// Its text, for `sh`.
    pub text: String,
    /// The run folder that the shards will be merged into.
    pub folder: PathBuf,
}

/// The script for an experiment whose results go to `folder`, where nothing is in their way.
pub(super) fn write(
    slurm: &Slurm,
    experiment: &Experiment,
    folder: &RunFolder,
    options: &[String],
) -> Result<SlurmScript> {
    let out = path::absolute(folder.path()).cannot("find", folder.path())?;
    let here = quote(std::env::current_dir().context("cannot find the current folder")?)?;
    let (program, shards, logs) = (quote(&slurm.executable)?, quote(out.join(SHARDS))?, out.join(LOGS));
    let (shard_log, merge_log) = (log_pattern(&logs, "task-%a.log")?, log_pattern(&logs, "merge.log")?);
    // sbatch takes any unambiguous start of a long option.
    let is = |word: &str, option: &str, shortest: usize| word.len() >= shortest && option.starts_with(word);
    let is_test = options.iter().any(|word| is(word, "--test-only", 4));
    // A task may begin as soon as it is accepted, so the old shards must be out of its way by then.
    let old = quote(out.join(REPLACED))?;
    let [set_aside, put_back, discard] = match experiment.force && !is_test {
        true => [
            format!("[ ! -e {shards} ] || {{ rm -rf {old} && mv {shards} {old}; }} || exit 2\n"),
            format!("    [ ! -e {old} ] || {{ rm -rf {shards} && mv {old} {shards}; }}\n"),
            format!("rm -rf {old}\n"),
        ],
        false => Default::default(),
    };
    // Otherwise the merge must spare whatever is put in the folder while the jobs wait.
    let replaces = experiment.force || RunFolder::RECORDS.iter().any(|name| folder.is_own(name));
    let force = if replaces { " --force" } else { "" };

    let toml =
        toml::to_string_pretty(&Experiment { out: None, force: false, resume: false, ..experiment.clone() })
            .map_err(invalid)?;
    let (cpus, threads) = match experiment.threads {
        Some(threads) => (threads, String::new()),
        None => (1, r#" --threads "${SLURM_CPUS_PER_TASK:-1}""#.to_owned()),
    };
    let (count, last) = (slurm.shards, slurm.shards - 1);
    let throttle = slurm.at_once.map_or_else(String::new, |at_once| format!("%{at_once}"));
    let shard_job = format!(
        "#!/bin/sh
#SBATCH --job-name=dokubench
#SBATCH --array=0-{last}{throttle}
#SBATCH --cpus-per-task={cpus}
#SBATCH --requeue
#SBATCH --open-mode=append
shard=$((SLURM_ARRAY_TASK_ID + 1))
cd {here} || exit 2
exec {program} run --shard \"$shard/{count}\" --out {shards}/\"$shard\" --resume{threads} --config /dev/stdin {}",
        here_document("EXPERIMENT", &toml)
    );
    let merge_job = format!(
        "#!/bin/sh
#SBATCH --job-name=dokubench-merge
#SBATCH --open-mode=append
cd {here} || exit 2
{program} report {shards}/* --out {}{force} --fail-on-faults
status=$?
[ $status != 1 ] || exit {FAULTS}
exit $status
",
        quote(&out)?
    );

    // Quiet, sbatch would not give the jobs' numbers. Waiting for the array would hold back the merge.
    let options = || options.iter().filter(|word| *word != "-Q" && !is(word, "--quiet", 4));
    let array_options = join(options().filter(|word| !["--wait", "-W"].contains(&word.as_str())))?;
    let merge_options = join(options())?;
    let only_testing = if is_test { "exit 0\n" } else { "" };
    let text = format!(
        r#"#!/bin/sh
# Submits a dokubench run to Slurm. Run it with sh, not with sbatch.

shard_job() {{
cat {shard_job}}}

merge_job() {{
cat {merge_job}}}

refuse() {{
    echo "$1" >&2
{put_back}    exit 2
}}

unset SBATCH_ARRAY_INX
cd {here} || exit 2
mkdir -p {logs} || exit 2
{set_aside}array=$(unset SBATCH_WAIT; shard_job | sbatch --parsable --output={shard_log}{array_options}) ||
    refuse "sbatch refused the array. If {count} tasks are too many, see: scontrol show config | grep -i array"
{only_testing}[ -n "$array" ] || refuse "sbatch gave no number for the array, so no merge can follow it: look for it with squeue"
# The number alone would mean another job on the local cluster.
case $array in
*\;*) cluster=${{array#*;}} ;;
*) cluster= ;;
esac
array=${{array%%;*}}
mkdir -p {shards}
echo "{SUBMITTED} shards${{cluster:+ to cluster $cluster}} as job array $array"
# The merge runs however the shards end, and names any that is missing or unfinished.
merge=$(merge_job | sbatch --parsable --output={merge_log}{merge_options} ${{cluster:+"--clusters=$cluster"}} --dependency="afterany:$array")
status=$?
[ -n "$merge" ] || {{
    scancel ${{cluster:+"--clusters=$cluster"}} "$array"
    refuse "sbatch refused the merge, so the array is cancelled"
}}
{discard}echo "{SUBMITTED} merge as job ${{merge%%;*}}"
case $status in
0) exit 0 ;;
{FAULTS}) exit 1 ;;
*) echo "the merge failed or was killed: see {LOGS}/merge.log in the run folder" >&2 && exit 2 ;;
esac
"#,
        shard_job = here_document("JOB", &shard_job),
        merge_job = here_document("JOB", &merge_job),
        logs = quote(&logs)?,
    );
    Ok(SlurmScript { text, folder: folder.path().to_owned() })
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("cannot write the job: {cause}"))
}

fn text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| invalid(format_args!("the path {} is not UTF-8", path.display())))
}

fn quote(word: impl AsRef<Path>) -> Result<String> {
    Ok(shlex::try_quote(text(word.as_ref())?).map_err(invalid)?.into_owned())
}

/// The words, quoted, each after a space.
fn join<'a>(words: impl Iterator<Item = &'a String>) -> Result<String> {
    words.map(|word| Ok(format!(" {}", quote(word)?))).collect()
}

/// A quoted value for `--output`, in which Slurm expands `%`, unless there is a backslash.
fn log_pattern(folder: &Path, name: &str) -> Result<String> {
    let pattern = match text(folder)? {
        folder if folder.contains('\\') => {
            format!("{}/{}", folder.replace('\\', r"\\"), name.replace("%a", "all"))
        }
        folder => format!("{}/{name}", folder.replace('%', "%%")),
    };
    quote(pattern)
}

/// A redirection that passes `body`, which ends in a newline, exactly as it is.
fn here_document(name: &str, body: &str) -> String {
    let mut end = format!("END_OF_{name}");
    while body.contains(&end) {
        end.push('_');
    }
    format!("<<'{end}'\n{body}{end}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_a_here_document_early() {
        assert_eq!(here_document("X", "END_OF_X\n"), "<<'END_OF_X_'\nEND_OF_X\nEND_OF_X_\n");
    }
}
