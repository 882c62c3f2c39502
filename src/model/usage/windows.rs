//! Sorts the places of a text by the few symbols that follow each.
//!
//! Equal runs then lie side by side, so the model needs no table of them: eight bytes a step at most,
//! whatever the history.

use super::{EDGE, Symbol};

/// The distinct windows of a text, in order.
#[derive(Default)]
pub(super) struct Windows {
    /// A place where each begins.
    pub places: Vec<u32>,
    /// How many places begin with an earlier one. The last entry is the total.
    pub before: Vec<u32>,
}

struct Sorter<'a> {
    text: &'a [Symbol],
    width: usize,
    bits: u32,
}

/// A window has `width` symbols, or ends sooner with FINAL. `text` begins and ends with an edge.
pub(super) fn sort(text: &[Symbol], symbols: usize, width: usize) -> Windows {
    let starts = &text[..text.len() - 1];
    let mut next = vec![0; symbols + 1];
    starts.iter().for_each(|&symbol| next[symbol as usize + 1] += 1);
    (1..=symbols).for_each(|symbol| next[symbol] += next[symbol - 1]);
    let mut places = vec![0; starts.len()];
    for (place, &symbol) in starts.iter().enumerate() {
        places[next[symbol as usize]] = place as u32;
        next[symbol as usize] += 1;
    }

    let sorter = Sorter { text, width, bits: symbols.next_power_of_two().ilog2().max(1) };
    let (mut before, mut keyed, mut start) = (vec![0], Vec::new(), 0);
    for &end in &next[..symbols] {
        keyed.clear();
        keyed.extend(places[start..end].iter().map(|&place| (0, place)));
        // Each distinct window is kept where the places that have been sorted were.
        sorter.refine(&mut keyed, 1, &mut |place, count| {
            places[before.len() - 1] = place;
            before.push(before[before.len() - 1] + count);
        });
        start = end;
    }
    places.truncate(before.len() - 1);
    places.shrink_to_fit();
    before.shrink_to_fit();
    Windows { places, before }
}

impl Sorter<'_> {
    /// Sorts places that agree in their first `depth` symbols, as many symbols at once as a key holds.
    fn refine(&self, keyed: &mut [(u64, u32)], depth: usize, found: &mut impl FnMut(u32, u32)) {
        let taken = ((u64::BITS / self.bits) as usize).min(self.width - depth);
        for (key, place) in keyed.iter_mut() {
            let symbols = self.text[*place as usize + depth..].iter().take(taken);
            let (packed, count) =
                symbols.take_while(|&&symbol| symbol != EDGE).fold((0, 0), |(packed, count), &symbol| {
                    (packed << self.bits | u64::from(symbol), count + 1)
                });
            *key = u64::unbounded_shl(packed, self.bits * (taken as u32 - count));
        }
        keyed.sort_unstable_by_key(|&(key, _)| key);
        for same in keyed.chunk_by_mut(|one, other| one.0 == other.0) {
            let has_ended = same[0].0.trailing_zeros() >= self.bits;
            if has_ended || depth + taken == self.width || same.len() == 1 {
                found(same[0].1, same.len() as u32);
            } else {
                self.refine(same, depth + taken, found);
            }
        }
    }
}
