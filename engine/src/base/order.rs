//! One stable sort for all kinds of item. The standard one is compiled anew for each, which adds up in the web package.

/// Sorts by rising rank, and keeps items of one rank in their order.
pub(crate) fn sort_by_rank<T>(items: &mut [T], mut rank: impl FnMut(&T) -> [i64; 2]) {
    if items.is_sorted_by_key(&mut rank) {
        return;
    }
    let mut ranks = Vec::from_iter(items.iter().enumerate().map(|(nth, item)| (rank(item), nth)));
    ranks.sort_unstable();
    for nth in 0..items.len() {
        // An item that has been swapped away has left word of where it went.
        let mut from = ranks[nth].1;
        while from < nth {
            from = ranks[from].1;
        }
        ranks[nth].1 = from;
        items.swap(nth, from);
    }
}

/// The same, by one number.
pub(crate) fn sort_by_number<T>(items: &mut [T], mut number: impl FnMut(&T) -> i64) {
    sort_by_rank(items, |item| [number(item), 0]);
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_sort() {
        for count in 0..60_i64 {
            let mut ours = Vec::from_iter((0..count).map(|nth| (nth * nth * 7 % 11 - 5, nth)));
            let mut theirs = ours.clone();
            super::sort_by_number(&mut ours, |item| item.0);
            theirs.sort_by_key(|item| item.0);
            assert_eq!(ours, theirs);
        }
    }
}
