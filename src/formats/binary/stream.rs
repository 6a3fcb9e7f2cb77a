//! Streams of bytes, from and to the libraries that want to write or to seek.

use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use crate::base::panics::contain;

pub(in crate::formats) type Bytes = Box<dyn Read + Send>;

/// The most that is copied to a temporary file from a pipe or an archive.
const MAX_COPY: u64 = 4 << 30;

pub(super) fn invalid<T>(cause: impl Into<String>) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::InvalidData, cause.into()))
}

/// What `produce` writes, on a thread of its own, and then its error. It ends when the stream is dropped.
pub(super) fn produced(
    produce: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
) -> io::Result<Bytes> {
    let (sender, chunks) = sync_channel(2);
    std::thread::Builder::new().spawn(move || {
        let mut out = BufWriter::with_capacity(64 << 10, Sending(sender.clone()));
        // A decoder may panic on a damaged file.
        let result = contain(|| produce(&mut out))
            .unwrap_or_else(|panic| invalid(format!("the file is damaged ({panic})")));
        if let Err(error) = out.flush().and(result) {
            let _ = sender.send(Err(error));
        }
    })?;
    Ok(Box::new(Receiving { chunks, current: Cursor::default() }))
}

struct Sending(SyncSender<io::Result<Vec<u8>>>);

impl Write for Sending {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(Ok(bytes.to_vec())).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Receiving {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl Read for Receiving {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64 {
            let Ok(chunk) = self.chunks.recv() else { return Ok(0) };
            self.current = Cursor::new(chunk?);
        }
        self.current.read(out)
    }
}

/// A temporary file with these bytes, for a format whose index is at its end.
pub(in crate::formats) fn seekable(bytes: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    if io::copy(&mut bytes.take(MAX_COPY + 1), &mut file)? > MAX_COPY {
        return invalid(format!(
            "over {} GiB in a pipe or an archive: save it as a file of its own",
            MAX_COPY >> 30
        ));
    }
    file.rewind().map(|()| file)
}
