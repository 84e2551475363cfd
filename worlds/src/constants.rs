//! The numbers of a world's rules, listed for its recordings.

/// Declares constants for the parent module, and `ALL` with their names and values.
macro_rules! constants {
    ($($(#[$about:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$about])* pub(super) const $name: $type = $value;)*
        pub(super) const ALL: &[crate::Constant] = &[$((stringify!($name), $name as f64)),*];
    };
}

pub(crate) use constants;
