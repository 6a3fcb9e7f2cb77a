//! The first line of a program that speaks the line protocol.

use super::no_answer::quoted;
use crate::base::text::suggestion;

pub(super) const VERSION: &str = "1";

/// What a program declares.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Greeting {
    pub(super) timed: bool,
    pub(super) batched: bool,
    pub(super) counts: bool,
    pub(super) incomplete: bool,
    pub(super) stochastic: bool,
    pub(super) any_size: bool,
    pub(super) pencil_marks: bool,
    pub(super) node: String,
}

pub(super) fn is_greeting(line: &str) -> bool {
    let version = line.strip_prefix("dokubench ").and_then(|rest| rest.split_whitespace().next());
    version.is_some_and(|version| version.parse::<u32>().is_ok())
}

impl Greeting {
    /// Reads a line that [`is_greeting`]. An unknown word is passed to `warn`, and ignored.
    pub(super) fn parse(line: &str, warn: impl Fn(String)) -> Result<Self, String> {
        let (line, node) = line.split_once(" node=").unwrap_or((line, ""));
        let mut words = line.split_whitespace().skip(1);
        let version = words.next().unwrap_or_default();
        if version != VERSION {
            return Err(format!(
                "it speaks version {version} of the protocol, and this dokubench speaks {VERSION}"
            ));
        }
        let mut greeting =
            Self { node: node.chars().filter(|c| !c.is_control()).take(80).collect(), ..Self::default() };
        let mut flags = [
            ("timed", &mut greeting.timed),
            ("batched", &mut greeting.batched),
            ("counts", &mut greeting.counts),
            ("incomplete", &mut greeting.incomplete),
            ("stochastic", &mut greeting.stochastic),
            ("any-size", &mut greeting.any_size),
            ("pencil-marks", &mut greeting.pencil_marks),
        ];
        for word in words {
            match flags.iter_mut().find(|(name, _)| *name == word) {
                Some((_, flag)) => **flag = true,
                None => {
                    let hint = suggestion(word, flags.iter().map(|(name, _)| *name));
                    warn(format!("{} in its greeting means nothing{hint}", quoted(word)));
                }
            }
        }
        Ok(greeting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_greeting_declares_abilities_and_the_node_unit() {
        let warnings = std::cell::RefCell::new(Vec::new());
        let line = "dokubench 1 timed count any-size node=one placement";
        let greeting = Greeting::parse(line, |warning| warnings.borrow_mut().push(warning)).unwrap();
        let node = "one placement".to_owned();
        assert_eq!(greeting, Greeting { timed: true, any_size: true, node, ..Greeting::default() });
        assert!(warnings.borrow()[0].ends_with("did you mean `counts`?"));
        assert!(Greeting::parse("dokubench 2", drop).unwrap_err().contains("version 2"));
        assert!(!is_greeting("dokubench solver v1"));
    }
}
