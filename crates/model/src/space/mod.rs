//! Positions as bytes, with their moves, ranks and goals.

/// Evaluates `$body` with the constant `$width` set to one of two widths of `Cells`, for the kernels of filters, whose
/// time goes to hashes and not to shuffles.
macro_rules! with_wide {
    ($cells:expr, |$width:ident| $body:expr) => {
        if $cells <= 64 {
            const $width: usize = 64;
            $body
        } else {
            const $width: usize = 256;
            $body
        }
    };
}

pub(crate) mod cells;
mod lehmer;
pub(crate) mod moves;
pub(crate) mod packed;
pub(crate) mod ranking;
pub(crate) mod wanted;
