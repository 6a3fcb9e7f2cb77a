//! Settings that are one word out of a few, spelled alike in flags, files and messages.

/// An enum made by [`choices!`].
pub(crate) trait Choice: Copy + Send + Sync + 'static {
    const ALL: &[Self];

    /// Its name, then any other spellings that are accepted.
    fn spellings(self) -> &'static [&'static str];

    /// A line that says what it means.
    fn help(self) -> &'static str;

    fn name(self) -> &'static str {
        self.spellings()[0]
    }

    /// The one spelled `word`, in any letter case.
    fn named(word: &str) -> Option<Self> {
        let is_named =
            |choice: &Self| choice.spellings().iter().any(|known| known.eq_ignore_ascii_case(word));
        Self::ALL.iter().copied().find(is_named)
    }

    fn parse(word: &str) -> Result<Self, String> {
        Self::named(word).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|choice| choice.name()).collect();
            format!("`{word}` is not one of {}{}", names.join(", "), super::text::suggestion(word, names))
        })
    }
}

/// Declares an enum whose variants are written `/// Help` and `Variant = "name" | "alias"`.
macro_rules! choices {
    ($(#[$attribute:meta])* $visibility:vis enum $enum:ident {
        $(#[doc = $help:literal] $variant:ident = $name:literal $(| $alias:literal)*,)+
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        $visibility enum $enum {
            $(#[doc = $help] #[serde(rename = $name $(, alias = $alias)*)] $variant,)+
        }

        impl $crate::base::choice::Choice for $enum {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn spellings(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$name $(, $alias)*],)+ }
            }

            fn help(self) -> &'static str {
                match self { $(Self::$variant => $help.trim_start(),)+ }
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::base::choice::Choice::name(*self))
            }
        }

        impl std::str::FromStr for $enum {
            type Err = $crate::base::error::Error;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                $crate::base::choice::Choice::parse(word).map_err($crate::base::error::Error::Invalid)
            }
        }
    };
}

pub(crate) use choices;
