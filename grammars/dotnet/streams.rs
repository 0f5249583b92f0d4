//! Streams of bytes and of text. A clone is another handle to the same stream, and writing is unbuffered.

use std::cell::RefCell;
use std::io::{Read, Seek, SeekFrom, Write};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileMode {
    CreateNew,
    Create,
    Open,
    OpenOrCreate,
    Truncate,
    Append,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileAccess {
    Read,
    Write,
    ReadWrite,
}

#[derive(Debug)]
enum StreamStore {
    Memory(std::io::Cursor<Vec<u8>>),
    File(std::fs::File),
    StandardOutput,
}

/// Bytes in memory, in a file or for the console. A file closes when its last handle is dropped.
#[derive(Clone, Debug)]
pub struct Stream(Rc<RefCell<StreamStore>>);

impl Stream {
    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self(Rc::new(
            StreamStore::Memory(std::io::Cursor::new(bytes)).into(),
        ))
    }

    pub fn of_console() -> Self {
        Self(Rc::new(StreamStore::StandardOutput.into()))
    }

    pub fn open(path: &str, mode: FileMode, access: FileAccess) -> std::io::Result<Self> {
        let mut file = std::fs::File::options()
            .read(access != FileAccess::Write)
            .write(access != FileAccess::Read)
            .create(
                matches!(
                    mode,
                    FileMode::Create | FileMode::OpenOrCreate | FileMode::Append
                ) && access != FileAccess::Read,
            )
            .create_new(mode == FileMode::CreateNew)
            .truncate(matches!(mode, FileMode::Create | FileMode::Truncate))
            .open(path)?;
        if mode == FileMode::Append {
            file.seek(SeekFrom::End(0))?;
        }
        Ok(Self(Rc::new(StreamStore::File(file).into())))
    }

    /// Moves, and gives the new position.
    pub fn seek_to(&self, target: SeekFrom) -> i64 {
        let position = match &mut *self.0.borrow_mut() {
            StreamStore::Memory(cursor) => cursor.seek(target),
            StreamStore::File(file) => file.seek(target),
            StreamStore::StandardOutput => Err(std::io::ErrorKind::NotSeekable.into()),
        };
        position.expect("cannot seek") as i64
    }

    pub fn position(&self) -> i64 {
        self.seek_to(SeekFrom::Current(0))
    }

    pub fn set_position(&self, position: i64) -> i64 {
        self.seek_to(SeekFrom::Start(
            position.try_into().expect("negative position"),
        ))
    }

    pub fn length(&self) -> i64 {
        let position = self.position();
        let length = self.seek_to(SeekFrom::End(0));
        self.set_position(position);
        length
    }

    pub fn set_length(&self, length: i64) {
        match &mut *self.0.borrow_mut() {
            StreamStore::Memory(cursor) => cursor.get_mut().resize(length as usize, 0),
            StreamStore::File(file) => file.set_len(length as u64).expect("cannot resize"),
            StreamStore::StandardOutput => panic!("cannot resize the console"),
        }
        self.set_position(self.position().min(length));
    }

    /// All the bytes, whatever the position.
    pub fn to_vec(&self) -> Vec<u8> {
        let position = self.position();
        self.set_position(0);
        let bytes = self.read_bytes(usize::MAX);
        self.set_position(position);
        bytes
    }

    /// The next `count` bytes, or as many as are left.
    pub fn read_bytes(&self, count: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        let result = match &mut *self.0.borrow_mut() {
            StreamStore::Memory(cursor) => cursor.take(count as u64).read_to_end(&mut bytes),
            StreamStore::File(file) => file.take(count as u64).read_to_end(&mut bytes),
            StreamStore::StandardOutput => Ok(0),
        };
        result.expect("cannot read");
        bytes
    }

    /// Gives how many bytes it read.
    pub fn read_into(&self, buffer: &mut [u8]) -> usize {
        let bytes = self.read_bytes(buffer.len());
        copy_to(&bytes, buffer);
        bytes.len()
    }

    pub fn read_exactly(&self, buffer: &mut [u8]) -> Result<(), Exception> {
        if self.read_into(buffer) < buffer.len() {
            return Err(Exception::new(
                &END_OF_STREAM_EXCEPTION,
                "Unable to read beyond the end of the stream.",
            ));
        }
        Ok(())
    }

    pub fn read_array<const N: usize>(&self) -> Result<[u8; N], Exception> {
        let mut bytes = [0; N];
        self.read_exactly(&mut bytes).map(|()| bytes)
    }

    /// Reads seven bits from each byte, lowest first, until one has its top bit clear.
    pub fn read_varint(&self) -> Result<i32, Exception> {
        let mut value = 0;
        for shift in (0..32).step_by(7) {
            let [byte] = self.read_array()?;
            value |= i32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Exception::new(
            &FORMAT_EXCEPTION,
            "Too many bytes in what should have been a 7-bit encoded integer.",
        ))
    }

    /// Reads UTF-8 that follows its length.
    pub fn read_string(&self) -> Result<String, Exception> {
        let mut bytes = vec![0; self.read_varint()? as usize];
        self.read_exactly(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn read_char(&self) -> Result<char, Exception> {
        let [first] = self.read_array()?;
        let mut bytes = vec![first; first.leading_ones().max(1) as usize];
        self.read_exactly(&mut bytes[1..])?;
        Ok(String::from_utf8_lossy(&bytes)
            .chars()
            .next()
            .unwrap_or_default())
    }

    pub fn write_bytes(&self, bytes: &[u8]) {
        let result = match &mut *self.0.borrow_mut() {
            StreamStore::Memory(cursor) => cursor.write_all(bytes),
            StreamStore::File(file) => file.write_all(bytes),
            StreamStore::StandardOutput => std::io::stdout().write_all(bytes),
        };
        result.expect("cannot write");
    }

    pub fn write_varint(&self, value: i32) {
        let mut rest = value as u32;
        while rest >= 0x80 {
            self.write_bytes(&[rest as u8 | 0x80]);
            rest >>= 7;
        }
        self.write_bytes(&[rest as u8]);
    }

    /// Writes UTF-8 after its length.
    pub fn write_string(&self, text: &str) {
        self.write_varint(text.len() as i32);
        self.write_bytes(text.as_bytes());
    }

    pub fn flush(&self) {
        if let StreamStore::StandardOutput = *self.0.borrow() {
            std::io::stdout().flush().expect("cannot write");
        }
    }
}

#[derive(Clone, Debug)]
pub struct TextWriter {
    pub stream: Stream,
    encoding: Encoding,
}

impl TextWriter {
    pub fn new(stream: Stream, encoding: Encoding) -> Self {
        if !encoding.preamble().is_empty() && stream.position() == 0 {
            stream.write_bytes(encoding.preamble());
        }
        Self { stream, encoding }
    }

    pub fn in_memory() -> Self {
        Self::new(Stream::in_memory(Vec::new()), Encoding::Utf8Unmarked)
    }

    pub fn standard_output() -> Self {
        Self {
            stream: Stream::of_console(),
            encoding: Encoding::Utf8Unmarked,
        }
    }

    pub fn create(path: &str, append: bool, encoding: Encoding) -> std::io::Result<Self> {
        let mode = if append {
            FileMode::Append
        } else {
            FileMode::Create
        };
        Ok(Self::new(
            Stream::open(path, mode, FileAccess::Write)?,
            encoding,
        ))
    }

    pub fn print(&self, value: impl std::fmt::Display) {
        self.stream
            .write_bytes(&self.encoding.encode(&value.to_string()));
    }

    pub fn print_line(&self, value: impl std::fmt::Display) {
        self.print(format_args!("{value}\n"));
    }
}

/// What has been written.
impl Text for TextWriter {
    fn text(&self) -> String {
        self.encoding.decode(&self.stream.to_vec())
    }
}

/// Reads text. When it needs more, it decodes all that is left of its stream.
#[derive(Clone, Debug)]
pub struct TextReader {
    pub stream: Stream,
    encoding: Encoding,
    unread: Rc<RefCell<std::collections::VecDeque<u16>>>,
}

impl TextReader {
    pub fn new(stream: Stream, encoding: Encoding) -> Self {
        Self {
            stream,
            encoding,
            unread: Rc::default(),
        }
    }

    pub fn from_text(text: &str) -> Self {
        let reader = Self::new(Stream::in_memory(Vec::new()), Encoding::Utf8);
        reader.unread.borrow_mut().extend(text.encode_utf16());
        reader
    }

    pub fn open(path: &str, encoding: Encoding) -> std::io::Result<Self> {
        Ok(Self::new(
            Stream::open(path, FileMode::Open, FileAccess::Read)?,
            encoding,
        ))
    }

    /// The next UTF-16 code unit, or -1 at the end.
    pub fn peek_unit(&self) -> i32 {
        self.refilled().front().map_or(-1, |&unit| unit.into())
    }

    pub fn read_unit(&self) -> i32 {
        self.refilled().pop_front().map_or(-1, i32::from)
    }

    pub fn next_line(&self) -> Option<String> {
        let mut unread = self.refilled();
        unread.front()?;
        let length = unread
            .iter()
            .take_while(|&&unit| unit != 0x0A && unit != 0x0D)
            .count();
        let line = String::from_utf16_lossy(&Vec::from_iter(unread.drain(..length)));
        if unread.pop_front() == Some(0x0D) && unread.front() == Some(&0x0A) {
            unread.pop_front();
        }
        Some(line)
    }

    pub fn read_rest(&self) -> String {
        String::from_utf16_lossy(&Vec::from_iter(self.refilled().drain(..)))
    }

    fn refilled(&self) -> std::cell::RefMut<'_, std::collections::VecDeque<u16>> {
        let mut unread = self.unread.borrow_mut();
        if unread.is_empty() {
            unread.extend(
                self.encoding
                    .decode_file(&self.stream.read_bytes(usize::MAX))
                    .encode_utf16(),
            );
        }
        unread
    }
}
