//! From the bytes of a file to UTF-8 text: gzip, zstd, UTF-16, byte-order marks and the binary formats.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::binary::{Array, Bytes, Numbers, array_lines, parquet_lines, seekable};

/// A browser may compress a compressed download again; nothing real goes deeper.
const MAX_LAYERS: usize = 4;

pub(super) const WEB_PAGE: &str = "a web page, not a file of puzzles: download the raw file";

/// Files that users may mistake for text: where the signature stands, the signature, and advice.
const FOREIGN: [(usize, &[u8], &str); 13] = [
    (0, b"\xd0\xcf\x11\xe0", "a spreadsheet: save it as CSV"),
    (0, b"\xfd7zXZ", "an xz archive: unpack it first"),
    (4, b"1AY&SY", "a bzip2 archive: unpack it first"),
    (0, b"7z\xbc\xaf", "a 7z archive: unpack it first"),
    (257, b"ustar", "a tar archive: unpack it and name the folder"),
    (0, b"%PDF-", "a PDF document: copy the puzzles into a text file"),
    (0, b"{\\rtf1", "rich text: save it as plain text"),
    (0, b"SQLite format 3", "an SQLite database: export the table as CSV"),
    (0, b"version https://git-lfs", "a Git LFS pointer, not the data: run `git lfs pull`"),
    (0, b"<!DOCTYPE html", WEB_PAGE),
    (0, b"<!doctype html", WEB_PAGE),
    (0, b"\xff\xfe\0\0", "UTF-32 text: save it as UTF-8"),
    (0, b"\0\0\xfe\xff", "UTF-32 text: save it as UTF-8"),
];

/// The bytes of one file, at any stage of unpacking.
pub(super) struct Contents {
    pub(super) bytes: Bytes,
    /// A second handle on the file, to ask for its position or whether a read would wait.
    pub(super) file: Option<File>,
    /// The length before unpacking. `None` for a pipe.
    pub(super) length: Option<u64>,
    /// The compression and encoding that were undone.
    pub(super) layers: Vec<&'static str>,
}

impl Contents {
    pub(super) fn new(bytes: Bytes, length: Option<u64>) -> Self {
        Self { bytes, file: None, length, layers: Vec::new() }
    }

    pub(super) fn of_file(file: File) -> io::Result<Self> {
        let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        Ok(Self { file: Some(file.try_clone()?), ..Self::new(Box::new(file), length) })
    }

    pub(super) fn in_memory(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        let length = bytes.as_ref().len() as u64;
        Self::new(Box::new(Cursor::new(bytes)), Some(length))
    }
}

pub(super) enum Unpacked {
    Text(Contents),
    Zip(File),
}

/// Something that is neither text nor a known format gives an error of kind [`io::ErrorKind::Unsupported`].
pub(super) fn unpack(
    Contents { mut bytes, file, length, mut layers }: Contents,
    numbers: Numbers,
) -> io::Result<Unpacked> {
    let text = |bytes, file, layers| Ok(Unpacked::Text(Contents { bytes, file, length, layers }));
    while layers.len() <= MAX_LAYERS {
        let head = head_of(&mut bytes)?;
        let is_at = |at: usize, signature| head.get(at..).is_some_and(|rest| rest.starts_with(signature));
        if let Some((.., what)) = FOREIGN.iter().find(|&&(at, signature, _)| is_at(at, signature)) {
            return Err(not_text(what));
        }
        let whole = Cursor::new(head.clone()).chain(bytes);
        let plain_length = length.filter(|_| layers.is_empty());
        let seekable = |whole| {
            file.as_ref().filter(|_| plain_length.is_some()).map_or_else(|| seekable(whole), File::try_clone)
        };
        let (layer, inner): (_, Bytes) = match head[..] {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return seekable(whole).map(Unpacked::Zip),
            [b'P', b'A', b'R', b'1', 0x15, ..] | [b'P', b'A', b'R', b'1'] => {
                return text(
                    parquet_lines(seekable(whole)?, numbers)?,
                    file,
                    [layers, vec!["from Parquet"]].concat(),
                );
            }
            [0x93, b'N', b'U', b'M', ..] => {
                let (lines, facts) = array_lines(
                    vec![Array {
                        name: if numbers == Numbers::AsGrids { "puzzle" } else { "" }.to_owned(),
                        bytes: Box::new(whole),
                        length: plain_length,
                    }],
                    numbers,
                )?;
                return text(lines, file, [layers, facts].concat());
            }
            [0x1f, 0x8b, ..] => ("gzip", Box::new(Archive("gzip", Gzip::new(Box::new(whole))))),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                ("zstd", Box::new(Archive("zstd", Zstd::new(whole))))
            }
            _ => {
                let encoding = match head[..] {
                    [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
                    [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
                    _ if head.contains(&0) => return Err(not_text("a binary file, not text")),
                    _ => None,
                };
                layers.extend(encoding.map(|_| "UTF-16"));
                let mut decoder = DecodeReaderBytesBuilder::new();
                let decoded = decoder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(whole);
                return text(Box::new(decoded), file, layers);
            }
        };
        layers.push(layer);
        bytes = inner;
    }
    Err(io::Error::other(format!("it is packed more than {MAX_LAYERS} times over")))
}

fn not_text(what: &str) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, format!("this is {what}"))
}

/// The first bytes. It waits only for the four that tell the layers apart, or for a line's end.
fn head_of(bytes: &mut Bytes) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    let mut chunk = [0; 512];
    while head.len() < 4 && !head.contains(&b'\n') {
        match bytes.read(&mut chunk) {
            Ok(0) => break,
            Ok(count) => head.extend_from_slice(&chunk[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(head)
}

/// Puts a decoder's errors into the user's terms.
struct Archive<R>(&'static str, R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.1.read(out).map_err(|error| {
            if error.kind() == io::ErrorKind::OutOfMemory {
                return error;
            }
            let detail = error.to_string();
            let detail = detail.lines().next().unwrap_or_default();
            io::Error::new(error.kind(), format!("the {} archive is truncated or damaged ({detail})", self.0))
        })
    }
}

/// Every member of a gzip stream. The crate's own reader fails at the zeros that may pad it.
struct Gzip(GzDecoder<Box<dyn BufRead + Send>>);

impl Gzip {
    fn new(packed: Bytes) -> Self {
        Self(GzDecoder::new(Box::new(BufReader::with_capacity(32 << 10, packed))))
    }
}

impl Read for Gzip {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(out)?;
            let rest = self.0.get_mut();
            if count > 0 || rest.fill_buf()?.is_empty() {
                return Ok(count);
            }
            match rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                0 => self.0 = GzDecoder::new(std::mem::replace(rest, Box::new(io::empty()))),
                zeros => rest.consume(zeros),
            }
        }
    }
}

/// Every frame of a zstd stream. The crate's own reader stops after one and ignores checksums.
struct Zstd<R> {
    packed: BufReader<R>,
    frame: FrameDecoder,
    in_frame: bool,
}

impl<R: Read> Zstd<R> {
    fn new(packed: R) -> Self {
        Self { packed: BufReader::new(packed), frame: FrameDecoder::new(), in_frame: false }
    }

    fn start_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.packed) {
            Ok(()) => self.in_frame = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => {
                let length = u64::from(length);
                if io::copy(&mut self.packed.by_ref().take(length), &mut io::sink())? < length {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            Err(FrameDecoderError::WindowSizeTooBig { requested, .. }) => {
                let cause = format!(
                    "the zstd archive has a window of {} MiB, which is too large: unpack it with `zstd -d --long=31`",
                    requested >> 20
                );
                return Err(io::Error::new(io::ErrorKind::OutOfMemory, cause));
            }
            Err(error) => return Err(io::Error::other(error)),
        }
        Ok(())
    }

    fn end_frame(&mut self) -> io::Result<()> {
        self.in_frame = false;
        match self.frame.get_checksum_from_data() {
            Some(stated) if Some(stated) != self.frame.get_calculated_checksum() => {
                Err(io::Error::other("wrong checksum"))
            }
            _ => Ok(()),
        }
    }
}

impl<R: Read> Read for Zstd<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.in_frame {
                if self.packed.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.start_frame()?;
            } else if self.frame.can_collect() > 0 {
                return self.frame.read(out);
            } else if self.frame.is_finished() {
                self.end_frame()?;
            } else {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.packed, one_block).map_err(io::Error::other)?;
            }
        }
    }
}
