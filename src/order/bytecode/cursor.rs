//! Reads big-endian numbers without ever passing the end.

/// What is wrong with a class file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("it does not begin as a class file does")]
    Magic,
    #[error("it is cut short")]
    CutShort,
    #[error("it goes on after its end")]
    TrailingBytes,
    #[error("it has a constant of the unknown type {0}")]
    UnknownConstant(u8),
    #[error("its constant {0} is missing or of the wrong type")]
    WrongConstant(u16),
    #[error("its name is not text")]
    Name,
    #[error("a constructor has an invalid instruction with the code {0}")]
    Instruction(u8),
}

pub(super) struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn remaining(&self) -> usize {
        self.0.len()
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Damage> {
        self.0.split_off(..length).ok_or(Damage::CutShort)
    }

    pub fn skip(&mut self, length: usize) -> Result<(), Damage> {
        self.take(length).map(drop)
    }

    /// Bytes that follow their 32-bit length.
    pub fn block(&mut self) -> Result<&'a [u8], Damage> {
        let length = self.u32()?;
        self.take(length as usize)
    }

    pub fn u8(&mut self) -> Result<u8, Damage> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Damage> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Damage> {
        self.array().map(u32::from_be_bytes)
    }

    pub fn i32(&mut self) -> Result<i32, Damage> {
        self.array().map(i32::from_be_bytes)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Damage> {
        let (array, rest) = self.0.split_first_chunk().ok_or(Damage::CutShort)?;
        self.0 = rest;
        Ok(*array)
    }
}
