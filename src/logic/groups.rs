//! Finding, among nine sets, a few that have few members between them.

use super::sets::Mask;
use crate::base::bits::Members;

/// Offers `visit` each choice of `size` sets among `eligible` whose union has at most `most` members,
/// in ascending order of the choice's mask, until it returns something. It gets the choice and the union.
#[inline]
pub(super) fn find_group<T>(
    sets: &[Mask; 9],
    eligible: Mask,
    size: usize,
    most: usize,
    mut visit: impl FnMut(Mask, Mask) -> Option<T>,
) -> Option<T> {
    fn extend<T>(
        (sets, most): (&[Mask; 9], usize),
        eligible: Mask,
        missing: usize,
        (chosen, union): (Mask, Mask),
        visit: &mut impl FnMut(Mask, Mask) -> Option<T>,
    ) -> Option<T> {
        let fitting = eligible & Mask::select(sets, |set| (union | set).len() <= most);
        fitting.into_iter().skip(missing - 1).find_map(|highest| {
            let group = (chosen | Mask::of(highest), union | sets[highest]);
            if missing == 1 {
                visit(group.0, group.1)
            } else {
                extend((sets, most), fitting.below(highest), missing - 1, group, visit)
            }
        })
    }
    if eligible.len() < size {
        return None;
    }
    extend((sets, most), eligible, size, (Mask::NONE, Mask::NONE), &mut visit)
}

/// All sets of one size, at most 126 of them.
struct Unions {
    list: [Mask; 128],
    /// For each set of two or more members, a bit for each entry of `list` that contains it.
    containing: [u128; 512],
}

impl Unions {
    const fn of_size(size: u32) -> Self {
        let mut unions = Self { list: [Mask::NONE; 128], containing: [0; 512] };
        let (mut union, mut index) = (0u16, 0);
        while union < 512 {
            if union.count_ones() == size {
                unions.list[index] = Mask(union);
                let mut part = union;
                while part != 0 {
                    unions.containing[part as usize] |= (Mask(part).has_several() as u128) << index;
                    part = (part - 1) & union;
                }
                index += 1;
            }
            union += 1;
        }
        unions
    }
}

/// As [`find_group`], for `SIZE` sets of two or more members whose union has exactly `SIZE`, which is
/// 2, 3 or 4. It needs no search: it counts the sets inside every possible union at once.
#[inline]
pub(super) fn find_tight_group<const SIZE: usize, T>(
    sets: &[Mask; 9],
    mut visit: impl FnMut(Mask, Mask) -> Option<T>,
) -> Option<T> {
    static UNIONS: [Unions; 3] = [Unions::of_size(2), Unions::of_size(3), Unions::of_size(4)];
    let unions = &UNIONS[SIZE - 2];
    let mut at_least = [0u128; SIZE];
    for set in sets {
        let containing = unions.containing[usize::from(set.0) % 512];
        for count in (1..SIZE).rev() {
            at_least[count] |= at_least[count - 1] & containing;
        }
        at_least[0] |= containing;
    }
    let inside = |union: Mask| Mask::select(sets, |set| set.has_several() & (set - union).is_empty());
    let mut full = at_least[SIZE - 1];
    loop {
        let (chosen, index) = Members(full).map(|index| (inside(unions.list[index]), index)).min()?;
        full &= !(1 << index);
        // More sets than that fit only in a grid that has no solution.
        if chosen.len() == SIZE
            && let Some(found) = visit(chosen, unions.list[index])
        {
            return Some(found);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Rng;

    /// How many tight groups there are, once counting and searching have agreed on them.
    fn agreed_groups<const SIZE: usize>(sets: &[Mask; 9]) -> usize {
        let (mut counted, mut searched) = (Vec::new(), Vec::new());
        find_tight_group::<SIZE, ()>(sets, |chosen, union| {
            counted.push((chosen, union));
            None
        });
        find_group::<()>(sets, Mask::select(sets, Mask::has_several), SIZE, SIZE, |chosen, union| {
            searched.push((chosen, union));
            None
        });
        assert_eq!(counted, searched, "{sets:?}");
        counted.len()
    }

    #[test]
    fn counting_finds_the_groups_that_searching_does_in_the_same_order() {
        let (mut rng, mut found) = (Rng::new(1), [0; 3]);
        for _ in 0..5000 {
            // As in a unit that can be filled, each set has a member of its own.
            let mut own: [usize; 9] = std::array::from_fn(|member| member);
            rng.shuffle(&mut own);
            let sets = own.map(|member| Mask::from_iter([member, rng.below(9), rng.below(9)]));
            found[0] += agreed_groups::<2>(&sets);
            found[1] += agreed_groups::<3>(&sets);
            found[2] += agreed_groups::<4>(&sets);
        }
        assert!(found.iter().all(|&groups| groups > 50), "{found:?}");
    }
}
