//! Steps through a method's instructions (JVM specification, 6.5) to find the fields that it fills.

use super::cursor::{Cursor, Damage};

const IINC: u8 = 0x84;
const TABLESWITCH: u8 = 0xAA;
const LOOKUPSWITCH: u8 = 0xAB;
const PUTFIELD: u8 = 0xB5;
const INVOKESPECIAL: u8 = 0xB7;
const WIDE: u8 = 0xC4;

/// A call and the store in a field right after it, as `field = new Part()` ends. Both are pool indexes.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Fill {
    pub call: u16,
    pub field: u16,
}

pub(super) fn fills(code: &[u8]) -> Result<Vec<Fill>, Damage> {
    let mut input = Cursor::new(code);
    let mut fills = Vec::new();
    let mut last_call = None;
    while input.remaining() > 0 {
        let call_just_made = last_call.take();
        match input.u8()? {
            INVOKESPECIAL => last_call = Some(input.u16()?),
            PUTFIELD => {
                let field = input.u16()?;
                fills.extend(call_just_made.map(|call| Fill { call, field }));
            }
            WIDE => {
                let operands = if input.u8()? == IINC { 4 } else { 2 };
                input.skip(operands)?;
            }
            opcode @ (TABLESWITCH | LOOKUPSWITCH) => {
                let offset = code.len() - input.remaining();
                input.skip(offset.next_multiple_of(4) - offset)?;
                skip_switch(opcode, &mut input)?;
            }
            opcode => input.skip(operand_bytes(opcode).ok_or(Damage::Instruction(opcode))?)?,
        }
    }
    Ok(fills)
}

fn skip_switch(opcode: u8, input: &mut Cursor) -> Result<(), Damage> {
    let _default_jump = input.i32()?;
    let table_bytes = if opcode == TABLESWITCH {
        let (low, high) = (i64::from(input.i32()?), i64::from(input.i32()?));
        4 * (high - low + 1)
    } else {
        8 * i64::from(input.i32()?)
    };
    input.skip(usize::try_from(table_bytes).map_err(|_| Damage::Instruction(opcode))?)
}

fn operand_bytes(opcode: u8) -> Option<usize> {
    match opcode {
        // bipush, ldc, loads, stores, ret, newarray
        0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3A | 0xA9 | 0xBC => Some(1),
        // sipush, wide ldc, iinc, jumps
        0x11 | 0x13 | 0x14 | IINC | 0x99..=0xA8 | 0xC6 | 0xC7
        // field accesses, calls, new, anewarray, type checks
        | 0xB2..=0xB8 | 0xBB | 0xBD | 0xC0 | 0xC1 => Some(2),
        // multianewarray
        0xC5 => Some(3),
        // invokeinterface, invokedynamic, wide jumps
        0xB9 | 0xBA | 0xC8 | 0xC9 => Some(4),
        0xCA.. => None,
        _ => Some(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_are_not_taken_for_instructions() {
        const BAD: u8 = 0xFF;
        let code: [&[u8]; 5] = [
            &[0x10, BAD],
            &[TABLESWITCH, 0, BAD, BAD, BAD, BAD, 0, 0, 0, 5, 0, 0, 0, 5, BAD, BAD, BAD, BAD],
            &[LOOKUPSWITCH, 0, 0, 0, BAD, BAD, BAD, BAD, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, BAD],
            &[WIDE, IINC, BAD, BAD, BAD, BAD],
            &[INVOKESPECIAL, 0, 7, PUTFIELD, 0, 8, PUTFIELD, 0, 9],
        ];
        assert_eq!(fills(&code.concat()), Ok(vec![Fill { call: 7, field: 8 }]));
    }

    #[test]
    fn a_switch_cannot_claim_more_than_is_there() {
        let code = [TABLESWITCH, 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0x7F, 0xFF, 0xFF, 0xFF];
        assert_eq!(fills(&code), Err(Damage::CutShort));
    }
}
