//! The gallery on the start screen. Each example is a few patch files from `examples/patches`.

pub struct Example {
    pub title: &'static str,
    pub story: &'static str,
    /// The first is the profile's patch, and the others are `--patch` files.
    pub patches: &'static [&'static str],
}

macro_rules! patches {
    ($($name:literal),*) => { &[$(include_str!(concat!("../../examples/patches/", $name, ".yml"))),*] };
}

pub const EXAMPLES: [Example; 4] = [
    Example {
        title: "My edit does nothing",
        story: "Four slips that DSH accepts without a word.",
        patches: patches!["silent-slips"],
    },
    Example {
        title: "DSH no longer starts",
        story: "One row is switched off, and a chain of others waits for it.",
        patches: patches!["provider-off"],
    },
    Example {
        title: "Which layer wins?",
        story: "Two files set the same row, and keys get lost.",
        patches: patches!["layers-profile", "layers-overlay"],
    },
    Example {
        title: "The stock web profile",
        story: "A healthy DSH to explore and to try edits on.",
        patches: patches!["stock"],
    },
];
