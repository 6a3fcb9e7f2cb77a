//! Scales, and ticks that are round, readable and clear of each other.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::base::text::percent;
use crate::results::report::wording::{amount, bytes, round_time};
use crate::results::stats::Interval;

#[derive(Clone, Copy)]
pub(super) struct Axis {
    logarithmic: bool,
    /// For a logarithmic axis, as powers of ten.
    ends: Interval,
    show: fn(f64) -> String,
}

pub(super) struct Tick {
    /// From 0 at the low end to 1 at the high end.
    pub(super) place: f64,
    /// Empty for a minor tick.
    pub(super) label: String,
}

impl Axis {
    /// A logarithmic axis of nanoseconds that holds the values.
    pub(super) fn time(values: impl IntoIterator<Item = f64>) -> Self {
        Self::logarithmic(values.into_iter().map(|time| time.max(1.0)), round_time)
    }

    /// A logarithmic axis of counts that holds those of the values that are above 0.
    pub(super) fn count(values: impl IntoIterator<Item = f64>) -> Self {
        Self::logarithmic(values, amount)
    }

    pub(super) fn bytes(values: impl IntoIterator<Item = f64>) -> Self {
        Self::logarithmic(values, bytes)
    }

    /// A logarithmic axis of multiples, from 1.
    pub(super) fn factor(values: impl IntoIterator<Item = f64>) -> Self {
        Self::logarithmic(values.into_iter().chain([1.0]), |factor| format!("{}×", amount(factor)))
    }

    fn logarithmic(values: impl IntoIterator<Item = f64>, show: fn(f64) -> String) -> Self {
        let powers = values.into_iter().map(f64::log10).filter(|power| power.is_finite());
        let Interval { low, high } = Interval::spanning(powers).unwrap_or(Interval { low: 3.0, high: 6.0 });
        // Wide data gets a little room at each end, and narrow data whole decades, so as to have ticks.
        let ends = if high - low >= 2.0 {
            Interval { low: (low - 0.4).max(low.floor()), high: (high + 0.15).min(high.ceil()) }
        } else {
            Interval { low: low.floor(), high: (high - 0.1).ceil().max(high).max(low.floor() + 1.0) }
        };
        Self { logarithmic: true, ends, show }
    }

    /// From 0 to 100%.
    pub(super) fn share() -> Self {
        Self { logarithmic: false, ends: Interval { low: 0.0, high: 1.0 }, show: percentage }
    }

    pub(super) fn linear(values: impl IntoIterator<Item = f64>, show: fn(f64) -> String) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let Interval { low, high } = Interval::spanning(finite).unwrap_or(Interval { low: 0.0, high: 1.0 });
        let slack = if low < high { (high - low) * 0.01 } else { (low.abs() * 0.01).max(1.0) };
        Self { logarithmic: false, ends: Interval { low: low - slack, high: high + slack }, show }
    }

    /// From 0 at the low end to 1 at the high end.
    pub(super) fn place(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.max(f64::MIN_POSITIVE).log10() } else { value };
        ((value - self.ends.low) / (self.ends.high - self.ends.low)).clamp(0.0, 1.0)
    }

    pub(super) fn words(&self, value: f64) -> String {
        (self.show)(value)
    }

    /// Ticks for an axis `length` long, on which each label needs the `room` given.
    pub(super) fn ticks(&self, length: f64, room: impl Fn(&str) -> f64) -> Vec<Tick> {
        let is_clear = |ticks: &Vec<Tick>| {
            let labelled: Vec<&Tick> = ticks.iter().filter(|tick| !tick.label.is_empty()).collect();
            labelled.windows(2).all(|two| {
                let gap = (two[1].place - two[0].place) * length;
                gap >= f64::midpoint(room(&two[0].label), room(&two[1].label)) && two[0].label != two[1].label
            })
        };
        let found = if self.logarithmic {
            let fine = Some(self.subdivided()).filter(|_| self.ends.high - self.ends.low < 2.2);
            fine.into_iter().chain([1, 2, 3, 6, 12].map(|step| self.decades(step))).find(is_clear)
        } else {
            [11, 7, 6, 4, 3, 2].into_iter().map(|most| self.evenly(most)).find(is_clear)
        };
        found.unwrap_or_default()
    }

    fn tick(&self, value: f64, is_major: bool) -> Tick {
        Tick { place: self.place(value), label: if is_major { (self.show)(value) } else { String::new() } }
    }

    fn powers(&self) -> impl Iterator<Item = i32> + use<> {
        self.ends.low.ceil() as i32..=self.ends.high.floor() as i32
    }

    fn decades(&self, step: i32) -> Vec<Tick> {
        self.powers().map(|power| self.tick(10f64.powi(power), power % step == 0)).collect()
    }

    fn subdivided(&self) -> Vec<Tick> {
        let values = self.powers().flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        values
            .filter(|value| value.log10() <= self.ends.high + 1e-9)
            .map(|value| self.tick(value, true))
            .collect()
    }

    fn evenly(&self, most: usize) -> Vec<Tick> {
        let values = RangedCoordf64::from(self.ends.low..self.ends.high).key_points(most);
        values.into_iter().map(|value| self.tick(value, true)).collect()
    }
}

/// With no decimals if it is whole.
pub(super) fn percentage(share: f64) -> String {
    let whole = (share * 100.0).round();
    if (share * 100.0 - whole).abs() < 1e-9 { format!("{whole}%") } else { percent(share) }
}

pub(super) fn whole(value: f64) -> String {
    format!("{value:.0}")
}

/// With the decimals that it needs, up to three.
pub(super) fn decimal(value: f64) -> String {
    ((value * 1000.0).round() / 1000.0 + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, length: f64) -> String {
        let ticks = axis.ticks(length, |_| 60.0).into_iter().map(|tick| tick.label);
        ticks.filter(|label| !label.is_empty()).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn time_ticks_are_round_and_thin_out_to_fit() {
        let axis = Axis::time([150.0, 1.001e8]);
        assert_eq!(labels(axis, 600.0), "100 ns, 1 µs, 10 µs, 100 µs, 1 ms, 10 ms, 100 ms");
        assert_eq!(labels(axis, 150.0), "1 µs, 1 ms");
        assert_eq!(labels(Axis::time([3000.0]), 600.0), "1 µs, 2 µs, 5 µs, 10 µs");
    }

    #[test]
    fn whole_numbers_get_no_ticks_between_them() {
        assert_eq!(labels(Axis::linear([17.0], whole), 600.0), "16, 17, 18");
        assert_eq!(labels(Axis::linear([22.0, 23.0], whole), 600.0), "22, 23");
    }
}
