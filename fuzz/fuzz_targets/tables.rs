//! The table decoder believes just the files that are spelled as docs/tables.md says, and no damaged one.

#![no_main]

use fewest_engine::tables::{check, list, verify};
use fewest_fuzz::{Choices, Trickle};

const FIXED_BYTES: usize = 28;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let (step, on_disk) = (choices.pick(&[usize::MAX, 1, 5]), choices.below(8) == 7);
    let file = if choices.flag() { damaged(choices) } else { choices.rest().to_vec() };
    let verdict = verify(Trickle { bytes: &file, step }).ok();
    if let Some(parameters) = &verdict {
        assert_eq!(encode(parameters, &file[FIXED_BYTES + parameters.len()..]), file);
    }
    if on_disk {
        check_folder(&file, verdict.as_deref());
    }
});

fn encode(parameters: &str, words: &[u8]) -> Vec<u8> {
    let (count, length) = (words.len() as u64 / 8, parameters.len() as u32);
    assert!(words.len().is_multiple_of(8));
    let checked = [&count.to_le_bytes()[..], &length.to_le_bytes(), parameters.as_bytes(), words].concat();
    [&b"FEWESTTB\x01\0\0\0"[..], &crc32fast::hash(&checked).to_le_bytes(), &checked].concat()
}

/// A sound file, perhaps with damage that the format is bound to notice.
fn damaged(choices: &mut Choices<'_>) -> Vec<u8> {
    let (kind, place, burst) = (choices.below(4), choices.word() as usize, choices.word().to_le_bytes());
    let parameters: String = (0..choices.below(40)).map(|_| char::from(choices.byte())).collect();
    let sound = encode(&parameters, choices.rest().as_chunks::<8>().0.as_flattened());
    assert_eq!(verify(&sound[..]).unwrap(), parameters);
    let (mut file, place) = (sound.clone(), place % sound.len());
    match kind {
        0 => {}
        1 => file.truncate(place),
        2 => file.extend(&burst[..=place % 8]),
        // A CRC-32 notices every change within 32 bits.
        _ => file[place..].iter_mut().zip(&burst[..4]).for_each(|(byte, flips)| *byte ^= flips),
    }
    assert_eq!(verify(&file[..]).is_ok(), file == sound);
    file
}

/// `tables check` agrees with the decoder, and refuses a sound table under another's name.
fn check_folder(file: &[u8], parameters: Option<&str>) {
    let (folder, hash) = (tempfile::tempdir().unwrap(), crc32fast::hash(parameters.unwrap_or("").as_bytes()));
    for (stem, hash) in [("own", hash), ("wrong", !hash)] {
        std::fs::write(folder.path().join(format!("{stem}-{hash:08x}.v1.fewest-table")), file).unwrap();
    }
    assert_eq!(list(folder.path()).unwrap().len(), 2);
    let believed: Vec<_> = check(folder.path()).unwrap().iter().map(|table| table.fault.is_none()).collect();
    assert_eq!(believed, [parameters.is_some(), false]);
}
