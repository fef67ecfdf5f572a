//! A class file's constant pool (JVM specification, 4.4).

use xxhash_rust::xxh3::xxh3_128;

use super::cursor::{Cursor, Damage};

/// Stands for a text at a fixed cost: thousands of constants may share one text of 64 KB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Symbol(u128);

impl Symbol {
    pub fn of(text: &[u8]) -> Self {
        Self(xxh3_128(text))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub bytes: &'a [u8],
    pub symbol: Symbol,
    /// The class in a type such as `La/B;` or `[[La/B;`.
    pub element: Option<Symbol>,
}

impl<'a> Text<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let dimensions = bytes.iter().take_while(|&&byte| byte == b'[').count();
        let element =
            bytes[dimensions..].strip_prefix(b"L").and_then(|name| name.strip_suffix(b";"));
        Self { bytes, symbol: Symbol::of(bytes), element: element.map(Symbol::of) }
    }

    /// Java writes each UTF-16 unit as UTF-8 would, so a surrogate pair takes six bytes.
    pub fn decode(&self) -> Option<String> {
        let is_continuation = |byte: u8| byte & 0xC0 == 0x80;
        let low_bits = |byte: u8, bits: u8| u16::from(byte) & ((1 << bits) - 1);
        let units =
            self.bytes.chunk_by(|_, &next| is_continuation(next)).map(|sequence| match *sequence {
                [a @ ..0x80] => Some(a.into()),
                [a @ 0xC0..0xE0, b] => Some(low_bits(a, 5) << 6 | low_bits(b, 6)),
                [a @ 0xE0..0xF0, b, c] => {
                    Some(low_bits(a, 4) << 12 | low_bits(b, 6) << 6 | low_bits(c, 6))
                }
                _ => None,
            });
        String::from_utf16(&units.collect::<Option<Vec<_>>>()?).ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum MemberKind {
    Field,
    Method,
}

/// A field, method or constructor that some code refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Member {
    pub kind: MemberKind,
    pub owner: Symbol,
    pub name: Symbol,
    descriptor: Symbol,
}

enum Constant<'a> {
    Text(Text<'a>),
    Class { name: u16 },
    Member { kind: MemberKind, class: u16, name_and_type: u16 },
    NameAndType { name: u16, descriptor: u16 },
    Other,
}

pub(super) struct Pool<'a>(Vec<Constant<'a>>);

impl<'a> Pool<'a> {
    pub fn parse(input: &mut Cursor<'a>) -> Result<Self, Damage> {
        let count = usize::from(input.u16()?);
        // Indexes start at 1.
        let mut constants = vec![Constant::Other];
        while constants.len() < count {
            let constant = match input.u8()? {
                1 => {
                    let length = input.u16()?;
                    Constant::Text(Text::new(input.take(length.into())?))
                }
                7 => Constant::Class { name: input.u16()? },
                tag @ 9..=11 => {
                    let kind = if tag == 9 { MemberKind::Field } else { MemberKind::Method };
                    Constant::Member { kind, class: input.u16()?, name_and_type: input.u16()? }
                }
                12 => Constant::NameAndType { name: input.u16()?, descriptor: input.u16()? },
                // A long or a double takes two indexes.
                5 | 6 => {
                    constants.push(Constant::Other);
                    input.skip(8).map(|()| Constant::Other)?
                }
                // A string, a method type, a module or a package.
                8 | 16 | 19 | 20 => input.skip(2).map(|()| Constant::Other)?,
                // A method handle, whose target is a constant of its own.
                15 => input.skip(3).map(|()| Constant::Other)?,
                // An integer, a float, a dynamic constant or a dynamic call site.
                3 | 4 | 17 | 18 => input.skip(4).map(|()| Constant::Other)?,
                tag => return Err(Damage::UnknownConstant(tag)),
            };
            constants.push(constant);
        }
        Ok(Self(constants))
    }

    pub fn text(&self, index: u16) -> Result<Text<'a>, Damage> {
        match self.0.get(usize::from(index)) {
            Some(&Constant::Text(text)) => Ok(text),
            _ => Err(Damage::WrongConstant(index)),
        }
    }

    pub fn class_name(&self, index: u16) -> Result<Text<'a>, Damage> {
        match self.0.get(usize::from(index)) {
            Some(&Constant::Class { name }) => self.text(name),
            _ => Err(Damage::WrongConstant(index)),
        }
    }

    /// Every class that is named, alone or as the element of an array.
    pub fn classes(&self) -> Result<Vec<Symbol>, Damage> {
        let classes = self.0.iter().filter_map(|constant| match *constant {
            Constant::Class { name } => {
                Some(self.text(name).map(|name| name.element.unwrap_or(name.symbol)))
            }
            _ => None,
        });
        classes.collect()
    }

    pub fn members(&self) -> Result<Vec<Member>, Damage> {
        let members = self.0.iter().filter_map(|constant| match *constant {
            Constant::Member { kind, class, name_and_type } => {
                Some(self.resolve(kind, class, name_and_type))
            }
            _ => None,
        });
        members.collect()
    }

    pub fn member(&self, index: u16) -> Result<Member, Damage> {
        match self.0.get(usize::from(index)) {
            Some(&Constant::Member { kind, class, name_and_type }) => {
                self.resolve(kind, class, name_and_type)
            }
            _ => Err(Damage::WrongConstant(index)),
        }
    }

    fn resolve(&self, kind: MemberKind, class: u16, name_and_type: u16) -> Result<Member, Damage> {
        let Some(&Constant::NameAndType { name, descriptor }) =
            self.0.get(usize::from(name_and_type))
        else {
            return Err(Damage::WrongConstant(name_and_type));
        };
        let owner = self.class_name(class)?.symbol;
        Ok(Member {
            kind,
            owner,
            name: self.text(name)?.symbol,
            descriptor: self.text(descriptor)?.symbol,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_decoded_from_modified_utf8() {
        assert_eq!(Text::new("a/订单é".as_bytes()).decode().as_deref(), Some("a/订单é"));
        assert_eq!(Text::new(b"\xED\xA1\x82\xED\xBE\xB7").decode().as_deref(), Some("𠮷"));
        assert_eq!(Text::new(b"\xED\xA1\x82").decode(), None);
    }

    #[test]
    fn indexes_stay_right_after_wide_dynamic_and_module_constants() {
        let constants: [&[u8]; 6] = [
            &[0, 7],
            &[5, 0, 0, 0, 0, 0, 0, 0, 9],
            &[17, 0, 0, 0, 0],
            &[19, 0, 6],
            &[7, 0, 6],
            b"\x01\x00\x01A",
        ];
        let bytes = constants.concat();
        let pool = Pool::parse(&mut Cursor::new(&bytes)).unwrap();
        assert_eq!(pool.class_name(5).unwrap().bytes, b"A");
        assert_eq!(pool.class_name(6).err(), Some(Damage::WrongConstant(6)));
    }
}
