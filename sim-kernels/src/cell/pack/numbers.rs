//! Whole numbers in as few bits as their spread needs, each of which can be read alone.
//!
//! Snapshots hold these bytes, so their layout is frozen. No bytes stand for zeros, and four for one value throughout.
//! Otherwise each group of 64 values has a head of eight bytes, and after all heads come the groups' bits and eight
//! spare bytes. A head is the least value (u32), where the bits start (u16), how many each value has (u8), and how far
//! left those are shifted before they are added to the least (u8). All is little-endian, lowest bit first.

const GROUP: usize = 64;
const HEAD: usize = 8;

/// At most a chunk's worth of values. Their count is the owner's to know.
#[derive(Clone, Default, PartialEq)]
pub struct Numbers(Box<[u8]>);

struct Head {
    least: u32,
    start: usize,
    width: usize,
    shift: u32,
}

impl Numbers {
    /// Packs some values.
    pub fn of(values: &[u32]) -> Self {
        let first = values.first().copied().unwrap_or(0);
        if values.iter().fold(0, |any, value| any | (value ^ first)) == 0 {
            return if first == 0 { Self::default() } else { Self(first.to_le_bytes().into()) };
        }
        let mut bytes = Vec::with_capacity(5 * values.len() + 4 * HEAD);
        bytes.resize(values.len().div_ceil(GROUP) * HEAD, 0);
        for (nth, group) in values.chunks(GROUP).enumerate() {
            let least = group.iter().copied().fold(u32::MAX, u32::min);
            let spread = group.iter().fold(0, |any, value| any | (value - least));
            let shift = spread.trailing_zeros() % u32::BITS;
            let width = u32::BITS - (spread >> shift).leading_zeros();
            let head = u64::from(least) | (bytes.len() as u64) << 32 | u64::from(width) << 48 | u64::from(shift) << 56;
            bytes[nth * HEAD..][..HEAD].copy_from_slice(&head.to_le_bytes());
            if width > 0 {
                append_bits(&mut bytes, group.iter().map(|value| (value - least) >> shift), width);
            }
        }
        bytes.extend([0; HEAD]);
        Self(bytes[..].into())
    }

    /// The converse of [`Numbers::bytes`], if these could be `count` values.
    pub fn from_bytes(bytes: &[u8], count: usize) -> Option<Self> {
        let numbers = Self(bytes.into());
        let groups = count.div_ceil(GROUP);
        let fits = |group: usize| {
            let Head { start, width, shift, .. } = numbers.head(group);
            let bits = width * GROUP.min(count - group * GROUP);
            width <= 32 && shift < 32 && start + bits / 8 + HEAD <= bytes.len()
        };
        (numbers.only_value().is_some() || (bytes.len() >= groups * HEAD && (0..groups).all(fits))).then_some(numbers)
    }

    /// All that it holds.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The value, if all are the same.
    #[inline]
    pub(super) fn only_value(&self) -> Option<u32> {
        if self.0.is_empty() { Some(0) } else { self.0[..].try_into().ok().map(u32::from_le_bytes) }
    }

    #[inline]
    fn word(&self, at: usize) -> u64 {
        self.0[at..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
    }

    #[inline]
    fn head(&self, group: usize) -> Head {
        let word = self.word(group * HEAD);
        let start = usize::from((word >> 32) as u16);
        let width = usize::from((word >> 48) as u8);
        Head { least: word as u32, start, width, shift: (word >> 56) as u32 }
    }

    #[inline]
    fn value(&self, head: &Head, nth: usize) -> u32 {
        let bit = nth * head.width;
        let bits = self.word(head.start + bit / 8) >> (bit % 8) & ((1 << head.width) - 1);
        head.least.wrapping_add((bits as u32) << head.shift)
    }

    /// A whole group whose values have no more than eight bits. Eight of them then lie in one word.
    #[inline]
    fn narrow_group(&self, head: &Head) -> [u32; GROUP] {
        let mut values = [0; GROUP];
        let mask = (1 << head.width) - 1;
        for (nth, eight) in values.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let mut word = self.word(head.start + nth * head.width);
            for value in eight {
                *value = word as u32 & mask;
                word >>= head.width;
            }
        }
        values.map(|value| head.least.wrapping_add(value << head.shift))
    }

    /// The first values of any group. Its bytes are copied, so that no read needs a check of its bounds.
    #[inline]
    fn wide_group(&self, head: &Head, length: usize) -> [u32; GROUP] {
        let mut bytes = [0; 4 * GROUP + 8];
        let own = &self.0[head.start..][..(length * head.width).div_ceil(8)];
        bytes[..own.len()].copy_from_slice(own);
        let mask = u32::MAX >> (32 - head.width);
        let mut values = [0; GROUP];
        for (nth, value) in values.iter_mut().enumerate() {
            let bit = nth * head.width;
            let word = bytes[bit / 8 % (4 * GROUP)..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
            *value = (word >> (bit % 8)) as u32;
        }
        values.map(|value| head.least.wrapping_add((value & mask) << head.shift))
    }

    /// One value.
    #[inline]
    pub fn get(&self, nth: usize) -> u32 {
        self.only_value().unwrap_or_else(|| self.value(&self.head(nth / GROUP), nth % GROUP))
    }

    /// All values, each as `convert` makes it.
    pub(super) fn to_vec<T: Copy>(&self, count: usize, convert: impl Fn(u32) -> T) -> Vec<T> {
        if let Some(value) = self.only_value() {
            return vec![convert(value); count];
        }
        let mut values = Vec::with_capacity(count);
        for first in (0..count).step_by(GROUP) {
            let head = self.head(first / GROUP);
            let length = GROUP.min(count - first);
            match head.width {
                0 => values.resize(first + length, convert(head.least)),
                1..=8 if length == GROUP => values.extend_from_slice(&self.narrow_group(&head).map(&convert)),
                _ => values.extend(self.wide_group(&head, length)[..length].iter().map(|&value| convert(value))),
            }
        }
        values
    }
}

fn append_bits(bytes: &mut Vec<u8>, values: impl Iterator<Item = u32>, width: u32) {
    let mut buffer = [0; 4 * GROUP + 8];
    let mut length = 0;
    let mut pending = 0_u64;
    let mut bits = 0;
    for value in values {
        pending |= u64::from(value) << bits;
        buffer[length..length + 8].copy_from_slice(&pending.to_le_bytes());
        let whole = (bits + width) / 8;
        length += whole as usize;
        pending >>= 8 * whole;
        bits = (bits + width) % 8;
    }
    bytes.extend_from_slice(&buffer[..length + usize::from(bits > 0)]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Dice;

    #[test]
    fn values_of_every_width_come_back_as_they_were() {
        for (width, count) in (0..=32).flat_map(|width| [0, 1, 63, 64, 65, 4096].map(|count| (width, count))) {
            let dice = Dice::new(width, count);
            let value = |nth| ((dice.with(nth).bits() & ((1 << width) - 1)) << (nth / 64 % 9)) as u32 ^ 0x3F80_0000;
            let values = Vec::from_iter((0..count).map(value));
            let numbers = Numbers::from_bytes(Numbers::of(&values).bytes(), values.len()).unwrap();
            assert_eq!(numbers.to_vec(values.len(), |value| value), values);
            assert!(values.iter().enumerate().all(|(nth, &value)| numbers.get(nth) == value));
            assert!(numbers.bytes().len() as u64 <= (count * (width + 1)).div_ceil(8) + count / 4 + 24);
        }
    }
}
