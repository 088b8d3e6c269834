//! States as keys.

use fewest_space::Code;

use crate::Width;

/// A state that has a key. Keys are in the order of their states, and none is all ones.
pub trait Pack: Sized {
    /// Its key.
    type Key: Width;

    /// The key of a state.
    fn pack_key(self) -> Self::Key;

    /// The state of a key.
    fn unpack_key(key: &Self::Key) -> Self;
}

/// The code of any state that has a [`Pack`].
pub struct ByKey;

impl<S: Pack> Code<S> for ByKey {
    type Key = S::Key;

    #[inline(always)]
    fn key(&self, state: S) -> S::Key {
        state.pack_key()
    }

    #[inline(always)]
    fn state(&self, key: &S::Key) -> S {
        S::unpack_key(key)
    }
}

/// Implements [`Pack`] by two expressions.
#[macro_export]
macro_rules! packs_as {
    ($state:ty, $key:ty, |$from:pat_param| $pack:expr, |$to:pat_param| $unpack:expr) => {
        impl $crate::Pack for $state {
            type Key = $key;

            #[inline(always)]
            fn pack_key(self) -> $key {
                let $from = self;
                $pack
            }

            #[inline(always)]
            fn unpack_key($to: &$key) -> Self {
                $unpack
            }
        }
    };
}

packs_as!(u32, [u64; 1], |state| [state.into()], |key| key[0] as u32);
packs_as!(u64, [u64; 1], |state| [state], |key| key[0]);
packs_as!(u128, [u64; 2], |state| [(state >> 64) as u64, state as u64], |key| u128::from(key[0]) << 64
    | u128::from(key[1]));
packs_as!([u64; 1], [u64; 1], |state| state, |key| *key);
packs_as!([u64; 2], [u64; 2], |state| state, |key| *key);
packs_as!([u64; 8], [u64; 8], |state| state, |key| *key);
packs_as!(Box<[u16]>, Box<[u16]>, |state| state, |key| key.clone());
