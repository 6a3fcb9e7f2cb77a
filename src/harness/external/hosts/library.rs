//! The host of a shared library: it calls the function for each puzzle, with the clock beside the call.

#![expect(unsafe_code, reason = "it loads and calls C")]

use std::ffi::c_char;
use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::base::error::{Error, Result};
use crate::base::limit::nanoseconds;

/// The arguments are the puzzle, the most solutions to count, the configuration, the solution and the guesses.
type Function = unsafe extern "C" fn(*const c_char, usize, u32, *mut c_char, *mut usize) -> usize;

/// 81 characters and a terminator, with room for a function that reads or writes by the vector.
type Text = [u8; 128];

/// The longest that answers are held back. Writing each at once would cool the caches between calls.
const HOLD: Duration = Duration::from_millis(10);
/// How long a batch is preceded by calls on the one before, to wake the core and its caches.
const WAKING: Duration = Duration::from_micros(100);

/// The path, the symbol and the configuration in `PATH:SYMBOL[:CONFIGURATION]`.
pub(super) fn arguments(text: &str) -> Result<[String; 3], String> {
    let configured = text.rsplit_once(':').filter(|(_, last)| last.parse::<u32>().is_ok());
    let (text, configuration) = configured.unwrap_or((text, "0"));
    let (path, symbol) =
        (text.rsplit_once(':').filter(|(path, symbol)| !path.is_empty() && !symbol.is_empty()))
            .ok_or("write PATH:SYMBOL, as in ./libsolver.so:solve")?;
    // The loader would look for a bare name in the system's folders only.
    let is_bare = Path::new(path).is_file() && !path.contains(std::path::is_separator);
    Ok([format!("{}{path}", if is_bare { "./" } else { "" }), symbol.to_owned(), configuration.to_owned()])
}

#[derive(Clone)]
struct Call {
    puzzle: Text,
    solution: Text,
    count: usize,
    /// `usize::MAX` if the function leaves it alone.
    guesses: usize,
    time: Duration,
}

struct Host {
    function: Function,
    configuration: u32,
}

/// Speaks the line protocol until its input ends.
pub(crate) fn serve(
    path: &Path,
    symbol: &str,
    configuration: u32,
    input: impl Read,
    mut output: impl Write,
) -> Result<()> {
    let refused = |error: libloading::Error, hint: &str| {
        let cause = std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string);
        Error::Invalid(format!("{cause}{hint}"))
    };
    // SAFETY: the user has asked for this code to be run, and this process exists to contain it.
    let library = unsafe { libloading::Library::new(path) }.map_err(|error| refused(error, ""))?;
    // SAFETY: the user vouches for the signature, and the library outlives every call.
    let function = *unsafe { library.get::<Function>(symbol.as_bytes()) }
        .map_err(|error| refused(error, "; in C++ or Rust, declare it extern \"C\" and unmangled"))?;
    writeln!(output, "dokubench 1 timed counts")?;
    output.flush()?;
    Ok(Host { function, configuration }.answer(BufReader::new(input), output)?)
}

impl Host {
    fn answer(&self, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        let (mut line, mut calls, mut earlier) = (String::new(), Vec::new(), Vec::new());
        while input.read_line(&mut line)? > 0 {
            let number = |index| line.split_whitespace().nth(index)?.parse::<usize>().ok();
            let (puzzles, limit) = number(1).zip(number(2)).ok_or(io::ErrorKind::InvalidData)?;
            for _ in 0..puzzles {
                line.clear();
                input.read_line(&mut line)?;
                let mut puzzle = [0; 128];
                puzzle[..81].copy_from_slice(line.as_bytes().get(..81).ok_or(io::ErrorKind::InvalidData)?);
                calls.push(Call {
                    puzzle,
                    solution: [0; 128],
                    count: 0,
                    guesses: usize::MAX,
                    time: Duration::ZERO,
                });
            }
            line.clear();
            self.wake(&mut earlier, limit);
            let mut left = &mut calls[..];
            while !left.is_empty() {
                let done;
                (done, left) = {
                    let count = self.time(left, limit);
                    left.split_at_mut(count)
                };
                output.write_all(
                    done.iter_mut().map(|call| self.reply(call, limit)).collect::<String>().as_bytes(),
                )?;
                output.flush()?;
            }
            earlier = std::mem::take(&mut calls);
        }
        Ok(())
    }

    /// Repeats the quick calls of the batch before. This process has slept since, which no loop over a file would.
    fn wake(&self, earlier: &mut [Call], limit: usize) {
        let began = Instant::now();
        let quick = earlier.iter_mut().filter(|call| call.time < WAKING);
        quick.take_while(|_| began.elapsed() < WAKING).for_each(|call| self.call(call, limit));
    }

    /// Makes calls until it is time to answer, and returns their number. Each time ends where the next
    /// begins, so it costs one reading of the clock.
    fn time(&self, calls: &mut [Call], limit: usize) -> usize {
        let began = Instant::now();
        let (mut start, due) = (began, began + HOLD);
        for (index, call) in calls.iter_mut().enumerate() {
            self.call(call, limit);
            let end = Instant::now();
            (call.time, start) = (end - start, end);
            if end > due {
                return index + 1;
            }
        }
        calls.len()
    }

    #[inline]
    fn call(&self, Call { puzzle, solution, count, guesses, .. }: &mut Call, limit: usize) {
        // SAFETY: the buffers are as long as the convention asks. Whatever else the function does ends
        // only this process.
        *count = unsafe {
            (self.function)(
                puzzle.as_ptr().cast(),
                limit,
                self.configuration,
                solution.as_mut_ptr().cast(),
                guesses,
            )
        };
    }

    fn reply(&self, call: &mut Call, limit: usize) -> String {
        let Call { count, guesses, time, .. } = *call;
        // tdoku writes no solution while it counts, so one is asked for off the clock.
        if count > 0 && limit > 1 && call.solution[0] == 0 {
            self.call(call, 1);
        }
        let digit = |&byte: &u8| if byte.is_ascii_digit() { char::from(byte) } else { '0' };
        let mut line = match count {
            0 => "no_solution".to_owned(),
            _ => format!("{} count={count}", String::from_iter(call.solution[..81].iter().map(digit))),
        };
        let _ = write!(line, " time_ns={}", nanoseconds(time));
        if i64::try_from(guesses).is_ok() {
            let _ = write!(line, " guesses={guesses}");
        }
        line + "\n"
    }
}
