//! The table of distances between beginnings, of which only one row is kept.

pub fn distance<T: PartialEq>(from: impl Iterator<Item = T>, to: &[T]) -> usize {
    let mut row: Vec<_> = (1..=to.len()).collect();
    let mut distance = to.len();
    for (mut diagonal, a) in from.enumerate() {
        distance = diagonal + 1;
        for (above, b) in row.iter_mut().zip(to) {
            distance = (diagonal + usize::from(a != *b)).min(distance.min(*above) + 1);
            diagonal = std::mem::replace(above, distance);
        }
    }
    distance
}
