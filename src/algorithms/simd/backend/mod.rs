//! The back ends: a [`Word`](super::word::Word) for each kind of processor, and the search compiled for it.
//!
//! A back end that needs special instructions keeps its word types to itself, and hands out only a
//! [`Kernel`], after checking that the processor has them.
//! Each stage of the kernel is force-inlined into a function that enables them.

#![allow(unsafe_code, reason = "vector intrinsics")]

mod kernel;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
pub(super) mod portable;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
mod register;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(super) use kernel::{Backend, Kernel};

const BUILT: &[Backend] = &[
    #[cfg(target_arch = "x86_64")]
    x86::AVX512,
    #[cfg(target_arch = "x86_64")]
    x86::AVX2,
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    neon::BACKEND,
    portable::BACKEND,
];

/// The back ends that this processor can run, fastest first.
pub(super) fn available() -> impl Iterator<Item = &'static Backend> {
    BUILT.iter().filter(|backend| (backend.is_available)())
}

pub(super) fn fastest() -> &'static Backend {
    available().next().unwrap_or(&portable::BACKEND)
}
