//! Rejects every sequence of moves that contains a redundant one (Aho and Corasick's construction).

use std::collections::VecDeque;

use fewest_encoding::cpu::prefetch;

/// What an [`Automaton`] remembers of the moves so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct History(pub(crate) u32);

impl History {
    /// Moves below this number have a bit in a history, which spares a look-up to tell if they are allowed.
    const MARKED: usize = 4;

    /// The history whose every move is refused. No other is stored with these bits.
    const REFUSED: Self = Self(u32::MAX);

    #[inline(always)]
    fn state(self) -> usize {
        self.0 as usize >> Self::MARKED
    }

    /// This history, unless it is that of a move that is refused.
    #[inline(always)]
    pub fn allowed(self) -> Option<Self> {
        (self != Self::REFUSED).then_some(self)
    }

    /// The same history with some more of the first four moves refused.
    #[inline(always)]
    pub(crate) fn refusing(self, moves: u8) -> Self {
        Self(self.0 | u32::from(moves) & ((1 << Self::MARKED) - 1))
    }

    /// A bit for each of the first four moves that is refused.
    #[inline(always)]
    pub(crate) fn refused(self) -> u8 {
        self.0 as u8 & ((1 << Self::MARKED) - 1)
    }
}

/// A filter on sequences of moves. The default lets all pass.
///
/// A sequence may be called redundant only if another has the same effect, is legal wherever it is, and is
/// shorter, or as long and earlier in move order. Then the first shortest solution always passes.
#[derive(Clone, Debug, Default)]
pub struct Automaton {
    moves: usize,
    start: History,
    next: Vec<History>,
}

impl Automaton {
    /// The filter for a puzzle of `moves` moves. It takes 4 bytes for each move and each distinct prefix.
    pub fn new<S: AsRef<[usize]>>(moves: usize, redundant: impl IntoIterator<Item = S>) -> Self {
        // A trie, where 0 stands for no child since no edge leads to the root.
        // Every redundant sequence ends in state 1.
        let (mut next, mut is_refused) = (vec![0_u32; 2 * moves], vec![false, true]);
        for sequence in redundant {
            let Some((last, prefix)) = sequence.as_ref().split_last() else { continue };
            let end = prefix.iter().fold(0, |state, &step| {
                if state == 1 {
                    return state;
                }
                if next[state * moves + step] == 0 {
                    next[state * moves + step] = is_refused.len() as u32;
                    next.resize(next.len() + moves, 0);
                    is_refused.push(false);
                }
                next[state * moves + step] as usize
            });
            next[end * moves + last] = 1;
        }
        // Missing edges are those of the longest suffix in the trie. Shallow states, which are the most
        // used, come first.
        let (mut kept, mut numbers) = (Vec::new(), vec![0; is_refused.len()]);
        let mut queue = VecDeque::from([(0, 0)]);
        while let Some((state, suffix)) = queue.pop_front() {
            numbers[state] = kept.len() as u32;
            kept.push(state);
            for step in 0..moves {
                let fallback = if state == 0 { 0 } else { next[suffix * moves + step] };
                match next[state * moves + step] as usize {
                    0 => next[state * moves + step] = fallback,
                    child if is_refused[child] || is_refused[fallback as usize] => is_refused[child] = true,
                    child => queue.push_back((child, fallback as usize)),
                }
            }
        }
        let edges = |state: usize| next[state * moves..][..moves].iter().map(|&to| to as usize);
        let history = |state: usize| {
            let marks = edges(state).take(History::MARKED).enumerate();
            let refused = marks.fold(0, |bits, (step, to)| bits | u32::from(is_refused[to]) << step);
            if is_refused[state] {
                History::REFUSED
            } else {
                History(numbers[state] << History::MARKED | refused)
            }
        };
        Self { moves, start: history(0), next: kept.into_iter().flat_map(edges).map(history).collect() }
    }

    /// The history before the first move.
    pub fn start(&self) -> History {
        self.start
    }

    /// The history after moves that pass.
    pub(crate) fn history(&self, moves: &[usize]) -> History {
        moves.iter().fold(self.start, |history, &step| self.after_allowed(history, step))
    }

    /// The history after one more move, unless that completes a redundant sequence.
    #[inline(always)]
    pub fn after(&self, history: History, step: usize) -> Option<History> {
        self.after_allowed(history, step).allowed()
    }

    /// The history after each move, if it is [`History::allowed`].
    #[inline(always)]
    pub fn row(&self, history: History) -> &[History] {
        &self.next[history.state() * self.moves..][..self.moves]
    }

    /// A new history that goes on as the start does, but refuses some first moves.
    pub fn add_start(&mut self, refuses: impl Fn(usize) -> bool) -> History {
        let history = History(((self.next.len() / self.moves) as u32) << History::MARKED);
        let row: Vec<_> = (0..self.moves)
            .map(|step| if refuses(step) { History::REFUSED } else { self.row(self.start)[step] })
            .collect();
        let marks = row
            .iter()
            .take(History::MARKED)
            .rev()
            .fold(0, |bits, next| bits << 1 | u8::from(next.allowed().is_none()));
        self.next.extend(row);
        history.refusing(marks)
    }

    /// The number of sequences of each length that pass, from 0.
    pub fn counts(&self) -> impl Iterator<Item = f64> {
        let longer = |counts: &Vec<f64>| {
            let mut longer = vec![0.0; self.next.len() / self.moves];
            for (row, count) in self.next.chunks(self.moves).zip(counts) {
                row.iter().filter_map(|next| next.allowed()).for_each(|next| longer[next.state()] += count);
            }
            Some(longer)
        };
        std::iter::successors(Some(vec![1.0]), longer).map(|counts| counts.iter().sum())
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, history: History) {
        prefetch(&self.next, history.state() * self.moves);
    }

    #[inline(always)]
    pub(crate) fn after_allowed(&self, history: History, step: usize) -> History {
        self.next.get(history.state() * self.moves + step).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_passes_unless_it_contains_a_redundant_one() {
        let redundant: [&[usize]; 5] = [&[0, 0], &[1, 2, 1], &[2, 1, 2, 1, 0], &[2, 2, 4, 0], &[3]];
        let automaton = Automaton::new(5, redundant);
        for number in 0..5_usize.pow(6) {
            let moves: Vec<_> = (0..6).map(|place| number / 5_usize.pow(place) % 5).collect();
            let end = moves.iter().try_fold(automaton.start(), |history, &step| {
                let next = automaton.after(history, step);
                assert!(step == 4 || next.is_none() == (history.refused() >> step & 1 == 1));
                next
            });
            let contains = |part: &&[usize]| moves.windows(part.len()).any(|window| window == *part);
            assert_eq!(end.is_none(), redundant.iter().any(contains), "{moves:?}");
        }
    }

    #[test]
    fn the_default_lets_all_pass() {
        let automaton = Automaton::default();
        assert_eq!(automaton.after(automaton.start(), 4000), Some(automaton.start()));
    }
}
