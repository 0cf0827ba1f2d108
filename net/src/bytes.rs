//! The primitives of the wire and log formats: varints, and strings and byte runs with a length before them.

use intercut_sim::limits::MAX_NAME_BYTES;
use intercut_sim::{PlayerId, PlayerSet, StateHash, Tick};

/// Bytes that do not follow the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Malformed(pub(crate) &'static str);

pub(crate) type Parsed<T> = Result<T, Malformed>;

/// Reads from a slice. It never allocates for a length that the slice does not back.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    /// Reads all of `bytes` with `read`, and refuses any that are left over.
    pub(crate) fn whole<T>(bytes: &'a [u8], read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let mut reader = Self(bytes);
        let value = read(&mut reader)?;
        if reader.0.is_empty() { Ok(value) } else { Err(Malformed("bytes are left over")) }
    }

    pub(crate) fn take(&mut self, count: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..count).ok_or(Malformed("the bytes end too soon"))
    }

    pub(crate) fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.0)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub(crate) fn byte(&mut self) -> Parsed<u8> {
        Ok(self.array::<1>()?[0])
    }

    pub(crate) fn flag(&mut self) -> Parsed<bool> {
        match self.byte()? {
            flag @ (0 | 1) => Ok(flag == 1),
            _ => Err(Malformed("a flag is neither 0 nor 1")),
        }
    }

    /// An unsigned LEB128 number that fits in `T`.
    pub(crate) fn number<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        const TOO_LARGE: Malformed = Malformed("a number is too large");
        let mut value = 0u128;
        for shift in (0..70).step_by(7) {
            let byte = self.byte()?;
            value |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return u64::try_from(value).ok().and_then(|value| T::try_from(value).ok()).ok_or(TOO_LARGE);
            }
        }
        Err(TOO_LARGE)
    }

    pub(crate) fn run(&mut self) -> Parsed<&'a [u8]> {
        let length = self.number()?;
        self.take(length)
    }

    pub(crate) fn text(&mut self) -> Parsed<&'a str> {
        str::from_utf8(self.run()?).map_err(|_| Malformed("text is not UTF-8"))
    }

    pub(crate) fn name(&mut self) -> Parsed<&'a str> {
        let name = self.text()?;
        if name.len() <= MAX_NAME_BYTES { Ok(name) } else { Err(Malformed("a name is over 128 bytes")) }
    }

    pub(crate) fn tick(&mut self) -> Parsed<Tick> {
        self.number().map(Tick::new)
    }

    pub(crate) fn player(&mut self) -> Parsed<PlayerId> {
        PlayerId::new(self.byte()?.into()).ok_or(Malformed("a seat's number is past the last seat"))
    }

    pub(crate) fn players(&mut self) -> Parsed<PlayerSet> {
        self.number().map(PlayerSet::from_bits)
    }

    pub(crate) fn hash(&mut self) -> Parsed<StateHash> {
        Ok(StateHash::from_bits(u64::from_le_bytes(self.array()?)))
    }

    pub(crate) fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.flag()?.then(|| read(self)).transpose()
    }

    /// A count, then that many items.
    pub(crate) fn list<T>(&mut self, most: usize, mut read: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let count: usize = self.number()?;
        if count > most {
            return Err(Malformed("a list is over its limit"));
        }
        (0..count).map(|_| read(self)).collect()
    }

    /// Items up to the end of the bytes.
    pub(crate) fn until_end<T>(&mut self, mut read: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        std::iter::from_fn(|| (!self.0.is_empty()).then(|| read(self))).collect()
    }
}

/// The writing side of [`Reader`].
pub(crate) trait Put: Sized {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self;

    fn byte(&mut self, byte: impl Into<u8>) -> &mut Self {
        self.raw(&[byte.into()])
    }

    fn number(&mut self, number: impl Into<u64>) -> &mut Self {
        let mut rest = number.into();
        while rest >= 0x80 {
            self.byte(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.byte(rest as u8)
    }

    fn run(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.number(bytes.as_ref().len() as u64).raw(bytes.as_ref())
    }

    fn tick(&mut self, tick: Tick) -> &mut Self {
        self.number(tick.get())
    }

    fn player(&mut self, player: PlayerId) -> &mut Self {
        self.byte(player.index() as u8)
    }

    fn players(&mut self, players: PlayerSet) -> &mut Self {
        self.number(players.to_bits())
    }

    fn hash(&mut self, hash: StateHash) -> &mut Self {
        self.raw(&hash.to_bits().to_le_bytes())
    }

    fn optional<T>(&mut self, value: Option<T>, put: impl FnOnce(&mut Self, T) -> &mut Self) -> &mut Self {
        self.byte(value.is_some());
        if let Some(value) = value { put(self, value) } else { self }
    }

    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, put: impl Fn(&mut Self, T) -> &mut Self) -> &mut Self {
        items.into_iter().fold(self, put)
    }

    fn list<T>(&mut self, items: &[T], put: impl for<'a> Fn(&'a mut Self, &T) -> &'a mut Self) -> &mut Self {
        self.number(items.len() as u64).each(items, put)
    }
}

impl Put for Vec<u8> {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.extend_from_slice(bytes);
        self
    }
}
