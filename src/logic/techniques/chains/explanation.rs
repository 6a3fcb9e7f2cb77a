//! Chains told in words, and their links for drawing.

use super::branch::{Branch, Propagator, Rules, UNKNOWN};
use super::network::{Network, Statement};
use super::proof::Cases;
use crate::logic::sets::{cell_name, listed};
use crate::logic::step::{Link, Pattern};

struct Explanation<'a> {
    network: &'a Network,
    pattern: Pattern,
}

/// The explanation of a cycle or a simple chain, from its statements in order.
pub(super) fn of_line(network: &Network, line: &[Statement]) -> (String, Pattern) {
    let mut explanation = Explanation { network, pattern: Pattern::default() };
    line.windows(2).for_each(|pair| explanation.draw(pair[0], pair[1]));
    let (first, last) = (line[0], line[line.len() - 1]);
    let reason = if first == last {
        format!(
            "{}, which closes a loop; either all that holds or all of it is reversed, \
             and each candidate removed is ruled out both ways",
            explanation.tell(first, &line[1..line.len() - 1])
        )
    } else {
        format!("{}, a contradiction", explanation.tell(first, &line[1..]))
    };
    (reason, explanation.finish())
}

/// The explanation of a proof by contradiction or by cases.
pub(super) fn of_cases(
    network: &Network,
    propagator: &mut Propagator,
    rules: Rules,
    cases: Cases,
    conclusion: Statement,
) -> (String, Pattern) {
    let mut explanation = Explanation { network, pattern: Pattern::default() };
    let (opening, assumptions) = match cases {
        Cases::Refuted(assumption) => {
            let reason = explanation.refute(propagator, rules, assumption);
            return (reason, explanation.finish());
        }
        Cases::BothWays(node) => ("either case".to_owned(), vec![Statement::on(node), Statement::off(node)]),
        Cases::Group(group) => {
            let members = network.members(group);
            let candidate = network.candidate(members[0]);
            explanation.pattern.units.extend(Network::unit_of(group));
            let opening = match Network::unit_of(group) {
                Some(unit) => format!("every place for {} in {unit}", candidate.digit),
                None => format!("every candidate of {}", cell_name(candidate.cell)),
            };
            (opening, members.iter().map(|&node| Statement::on(node)).collect())
        }
    };
    let mut branch = Branch::default();
    let mut tell_case = |assumption| {
        propagator.follow(network, rules, assumption, UNKNOWN, &mut branch);
        let mut steps = explanation.trace(propagator, &branch, &[conclusion]);
        steps.push(conclusion);
        explanation.tell(assumption, &steps)
    };
    let told: Vec<_> = assumptions.into_iter().map(&mut tell_case).collect();
    (format!("{opening} leads to this: {}", told.join("; ")), explanation.finish())
}

impl Explanation<'_> {
    fn refute(&mut self, propagator: &mut Propagator, rules: Rules, assumption: Statement) -> String {
        let mut branch = Branch::default();
        propagator.follow(self.network, rules, assumption, UNKNOWN, &mut branch);
        let clash = branch.clash.map_or(assumption.node(), |clash| clash.node);
        let ends = [Statement::on(clash), Statement::off(clash)];
        let mut steps = self.trace(propagator, &branch, &ends);
        steps.extend(ends.into_iter().filter(|&end| end != assumption));
        format!("{}, a contradiction", self.tell(assumption, &steps))
    }

    /// Draws the proofs of `ends`, and returns the placements on the way to them, in order.
    fn trace(&mut self, propagator: &Propagator, branch: &Branch, ends: &[Statement]) -> Vec<Statement> {
        let mut proof = ends.to_vec();
        let mut next = 0;
        while let Some(&statement) = proof.get(next) {
            next += 1;
            if branch.size(statement) == 1 {
                continue;
            }
            for parent in propagator.parents(self.network, statement) {
                self.draw(parent, statement);
                if !proof.contains(&parent) {
                    proof.push(parent);
                }
            }
        }
        let on_the_way = |&on: &Statement| branch.size(on) > 1 && proof[ends.len()..].contains(&on);
        branch.on.iter().map(|&node| Statement::on(node)).filter(on_the_way).collect()
    }

    fn draw(&mut self, from: Statement, to: Statement) {
        let (strong, [from, to]) = (to.is_on(), [from, to].map(|end| self.network.candidate(end.node())));
        let (on, off) = if strong { (to, from) } else { (from, to) };
        self.pattern.on.push(on);
        self.pattern.off.push(off);
        self.pattern.cells.extend([from.cell, to.cell]);
        let link = Link { from, to, strong };
        if !self.pattern.links.contains(&link) {
            self.pattern.links.push(link);
        }
    }

    /// `if r1c1 is 3, then r1c5 is not 3 and r2c5 is 3`.
    fn tell(&self, assumption: Statement, steps: &[Statement]) -> String {
        let say = |statement: &Statement| {
            let candidate = self.network.candidate(statement.node());
            let not = if statement.is_on() { "" } else { "not " };
            format!("{} is {not}{}", cell_name(candidate.cell), candidate.digit)
        };
        format!("if {}, then {}", say(&assumption), listed(steps.iter().map(say), "and"))
    }

    fn finish(mut self) -> Pattern {
        fn tidy(items: &mut Vec<impl Ord>) {
            items.sort_unstable();
            items.dedup();
        }
        tidy(&mut self.pattern.cells);
        tidy(&mut self.pattern.on);
        tidy(&mut self.pattern.off);
        self.pattern
    }
}
