//! The rules' pages in Markdown, for `docs/rules`, `explain` and the page's help.

use std::fmt::Write;

use super::{Example, RULES, Rule};

pub fn rule_named(name: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.name == name)
}

/// The table of all rules.
pub fn index() -> String {
    let mut out = String::from(
        "# Rules\n\nFindings come in this order, which is that of DSH's own stages. \
         `dsh-whatif explain RULE` prints a rule's page.\n\n| Rule | Stage not passed | Finds |\n|---|---|---|\n",
    );
    for rule in RULES {
        _ = writeln!(out, "| [`{0}`]({0}.md) | {1} | {2} |", rule.name, rule.stage.label(), rule.summary());
    }
    out
}

impl Rule {
    /// The first sentence of its doc.
    pub fn summary(&self) -> &'static str {
        let end = [". ", ".\n"].iter().filter_map(|stop| self.doc.find(stop)).min();
        end.map_or(self.doc, |end| &self.doc[..=end])
    }

    pub fn page(&self) -> String {
        let Example { profile, dsh, env, log, others, failing, mended } = self.example;
        let mut out =
            format!("# {}\n\n{}\n\n## Example\n\nWith the `{profile}` profile", self.name, self.doc);
        out.extend(dsh.map(|dsh| format!(" of DSH {dsh}")));
        out.extend(env.iter().map(|(name, value)| format!(" and `{name}={value}`")));
        out += ". Paths start at the profile's folder.\n";
        out.extend(log.map(|log| format!("\nDSH printed:\n\n```text\n{log}\n```\n")));
        let others = others.iter().map(|file| ("Given", *file));
        for (lead, (path, text)) in others.chain([("Failing", failing), ("Mended", mended)]) {
            let language = match path.rsplit('.').next() {
                Some("yml" | "yaml") => "yaml",
                Some("json") => "json",
                Some("js" | "mjs") => "js",
                _ => "text",
            };
            _ = write!(out, "\n{lead}, `{path}`:\n\n```{language}\n{}\n```\n", text.trim_end());
        }
        out
    }
}
