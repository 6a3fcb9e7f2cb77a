//! The compiled half of the Python package. It converts values and calls the library.

mod arrays;
mod calling;
mod runs;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: dokubench::CountingAllocator = dokubench::CountingAllocator;

#[pyfunction]
fn main(py: Python<'_>, interpreter: String, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| dokubench::main_in_python(interpreter, arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::arrays::{
        board, count, explain, generate, load, minlex, parse, rate, scramble, solve, verify,
    };
    #[pymodule_export]
    use super::main;
    #[pymodule_export]
    use super::runs::{Comparison, Puzzles, Run, Scores};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
