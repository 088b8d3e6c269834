//! Long lists of numbers as text.

/// Appends each number, and `separator` after it.
#[inline(never)]
pub fn write_numbers(numbers: &[u64], separator: u8, out: &mut Vec<u8>) {
    for &number in numbers {
        match number {
            0..10 => out.extend_from_slice(&[b'0' + number as u8, separator]),
            _ => {
                out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
                out.push(separator);
            }
        }
    }
}
