//! What one class file says about other classes (JVM specification, 4.1).
//!
//! Every attribute but a constructor's code is skipped by its length, and the version is ignored. So nothing
//! here recurses, and a new Java release is read unless it adds a type of constant or an instruction.

use std::iter;

use foldhash::HashSet;

use super::{
    code,
    cursor::{Cursor, Damage},
    pool::{Member, Pool, Symbol, Text},
};

const MAGIC: u32 = 0xCAFE_BABE;
const FINAL: u16 = 0x0010;
const CONSTRUCTOR: &[u8] = b"<init>";

pub(super) struct Class {
    /// As in `a.b.Outer$Inner`.
    pub name: String,
    pub symbol: Symbol,
    pub supertypes: Vec<Symbol>,
    pub fields: Vec<Field>,
    /// The classes in its constant pool, and in the parameters and results of its methods.
    pub mentions: Vec<Symbol>,
    pub members_used: Vec<Member>,
}

/// A field that holds an object, or an array of them.
pub(super) struct Field {
    pub class: Symbol,
    /// It is final, and a constructor fills it with a new object of exactly its class.
    pub is_owned: bool,
}

impl Class {
    pub fn parse(bytes: &[u8]) -> Result<Self, Damage> {
        let input = &mut Cursor::new(bytes);
        if input.u32()? != MAGIC {
            return Err(Damage::Magic);
        }
        let _version = input.u32()?;
        let pool = &Pool::parse(input)?;
        let _flags = input.u16()?;
        let name = pool.class_name(input.u16()?)?;
        let supertypes = supertypes(input, pool)?;
        let fields = declarations(input, pool)?;
        let methods = declarations(input, pool)?;
        code_among_attributes(input, pool)?;
        if input.remaining() > 0 {
            return Err(Damage::TrailingBytes);
        }

        let parts = parts(&methods, pool)?;
        let mut mentions = pool.classes()?;
        mentions.extend(classes_in_signatures(&methods));
        Ok(Self {
            name: name
                .decode()
                .filter(|name| !name.is_empty())
                .ok_or(Damage::Name)?
                .replace('/', "."),
            symbol: name.symbol,
            supertypes,
            fields: fields.iter().filter_map(|field| Field::new(field, &parts)).collect(),
            mentions,
            members_used: pool.members()?,
        })
    }

    pub fn package(&self) -> Option<&str> {
        self.name.rsplit_once('.').map(|(package, _)| package)
    }

    /// In the package or below it.
    pub fn is_within(&self, package: &str) -> bool {
        self.name.strip_prefix(package).is_some_and(|rest| rest.starts_with('.'))
    }
}

impl Field {
    fn new(field: &Declaration, parts: &HashSet<Part>) -> Option<Self> {
        let class = field.descriptor.element?;
        let is_owned =
            field.flags & FINAL != 0 && parts.contains(&Part { field: field.name.symbol, class });
        Some(Self { class, is_owned })
    }
}

/// An object that a constructor creates and puts straight into a field.
#[derive(PartialEq, Eq, Hash)]
struct Part {
    field: Symbol,
    class: Symbol,
}

/// A field or a method: the two have one layout.
struct Declaration<'a> {
    flags: u16,
    name: Text<'a>,
    descriptor: Text<'a>,
    code: Option<&'a [u8]>,
}

fn supertypes(input: &mut Cursor, pool: &Pool) -> Result<Vec<Symbol>, Damage> {
    let mut supertypes = match input.u16()? {
        // Only `Object` has no superclass.
        0 => Vec::new(),
        superclass => vec![pool.class_name(superclass)?.symbol],
    };
    for _ in 0..input.u16()? {
        supertypes.push(pool.class_name(input.u16()?)?.symbol);
    }
    Ok(supertypes)
}

fn declarations<'a>(
    input: &mut Cursor<'a>,
    pool: &Pool<'a>,
) -> Result<Vec<Declaration<'a>>, Damage> {
    let declarations = (0..input.u16()?).map(|_| {
        Ok(Declaration {
            flags: input.u16()?,
            name: pool.text(input.u16()?)?,
            descriptor: pool.text(input.u16()?)?,
            code: code_among_attributes(input, pool)?,
        })
    });
    declarations.collect()
}

/// Reads past a list of attributes, and returns the instructions if one of them is `Code`.
fn code_among_attributes<'a>(
    input: &mut Cursor<'a>,
    pool: &Pool,
) -> Result<Option<&'a [u8]>, Damage> {
    let mut code = None;
    for _ in 0..input.u16()? {
        let name = pool.text(input.u16()?)?;
        let mut body = Cursor::new(input.block()?);
        if name.bytes == b"Code" {
            let _max_stack_and_locals = body.u32()?;
            code = Some(body.block()?);
        }
    }
    Ok(code)
}

fn parts(methods: &[Declaration], pool: &Pool) -> Result<HashSet<Part>, Damage> {
    let mut parts = HashSet::default();
    for constructor in methods.iter().filter(|method| method.name.bytes == CONSTRUCTOR) {
        for fill in code::fills(constructor.code.unwrap_or_default())? {
            let call = pool.member(fill.call)?;
            if call.name == Symbol::of(CONSTRUCTOR) {
                parts.insert(Part { field: pool.member(fill.field)?.name, class: call.owner });
            }
        }
    }
    Ok(parts)
}

fn classes_in_signatures(methods: &[Declaration]) -> impl Iterator<Item = Symbol> {
    // Many methods may share one long descriptor.
    let mut seen = HashSet::default();
    let distinct = methods.iter().filter(move |method| seen.insert(method.descriptor.symbol));
    distinct.flat_map(|method| classes_in(method.descriptor.bytes))
}

/// `a/B` and `C` in `(I[La/B;)LC;`.
fn classes_in(mut descriptor: &[u8]) -> impl Iterator<Item = Symbol> {
    iter::from_fn(move || {
        let start = descriptor.iter().position(|&byte| byte == b'L')? + 1;
        let end = start + descriptor[start..].iter().position(|&byte| byte == b';')?;
        let class = Symbol::of(&descriptor[start..end]);
        descriptor = &descriptor[end..];
        Some(class)
    })
}
