use std::collections::BTreeMap;

use super::stalls::{Account, keys_of};
use super::{Context, Example, Finding, Rule, Severity, Stage};
use crate::boot::MountState;
use crate::compose::{Nesting, RowId};
use crate::explain::{Effect, listed};
use crate::js::Registry;
use crate::scope::{Kind, Offer, Sight};

pub static RULE: Rule = Rule {
    name: "hidden-by-preset",
    stage: Stage::Visible,
    doc: "A tool or a prompt section of the host is hidden from the agents of a preset that has one of the same name. \
          DSH gives no warning. The host's row runs, and only agents of other presets get what it registers.",
    example: Example::new(
        "web",
        "- id: tool-web\n  disabled: false\n  config:\n    searchMaxResults: 3\n",
        "- insert:\n    - id: editor\n      name: '@deepseek-ai/dsh-tool-str-replace-editor'\n",
    ),
    judge: None,
    find: Some(find),
};

/// What the presets hide of one host row.
#[derive(Default)]
struct Hidden<'a> {
    /// Each of the host's, and a preset's own that hides it.
    pairs: Vec<(Offer<'a>, Offer<'a>)>,
    presets: Vec<&'a str>,
}

fn find(cx: &Context) -> Vec<Finding> {
    let host = cx.layer(None);
    let is_touched =
        |row: RowId| keys_of(cx, row, &["config", "disabled"]).iter().any(|it| !cx.composition.is_stock(it));
    let mut offers = host.offers().filter(|it| Kind::of(it.registered.registry).is_some() && it.is_made());
    if !offers.any(|offer| is_touched(offer.row)) {
        return Vec::new();
    }
    let mut rows = BTreeMap::<RowId, Hidden>::new();
    for mount in cx.boot.presets.iter().filter(|mount| matches!(mount.state, MountState::Ready)) {
        let sight = Sight::of(host, Some(cx.layer(Some(mount.row))));
        let seen = sight.tools.values().chain(sight.sections.iter().map(|section| &section.seen));
        for seen in seen.filter(|seen| seen.doubt.is_none()) {
            for lost in seen.hides.iter().filter(|it| it.layer.preset.is_none() && is_touched(it.row)) {
                let hidden = rows.entry(lost.row).or_default();
                hidden.pairs.push((*lost, seen.offer));
                hidden.presets.extend((hidden.presets.last() != Some(&&*mount.id)).then_some(&*mount.id));
            }
        }
    }
    rows.into_iter().map(|(row, hidden)| describe(cx, row, &hidden).finding(cx)).collect()
}

fn describe(cx: &Context, row: RowId, Hidden { pairs, presets }: &Hidden) -> Account {
    let has_tools = pairs.iter().any(|(lost, _)| lost.registered.registry == Registry::Tool);
    let kind = if has_tools { Kind::Tool } else { Kind::Section };
    let of_kind = || pairs.iter().filter(|(lost, _)| Kind::of(lost.registered.registry) == Some(kind));
    let names =
        Vec::from_iter(of_kind().map(|(lost, _)| lost.name).collect::<std::collections::BTreeSet<_>>());
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    let message = format!(
        "agents of the preset{} {} do not get the {}{} {} from the host's `{}`: they have their own",
        plural(presets.len()),
        listed(presets),
        kind.noun(),
        plural(names.len()),
        listed(&names),
        cx.rows()[row].label(),
    );
    let default = cx.layer(None).default_preset(cx.loader);
    let hits_default = has_tools && presets.iter().any(|id| Some(*id) == default.as_deref());
    let mut diagnosis = RULE
        .says(if has_tools { "tool" } else { "section" }, "hidden by a preset", message)
        .effect(Effect::Effective)
        .severity(if hits_default { Severity::Warning } else { Severity::Note });
    if let Some((_, own)) = of_kind().next() {
        let way = match own
            .layer
            .preset
            .is_some_and(|it| cx.rows()[it].nesting == Nesting::Preset && !cx.rows().is_preset_folder(it))
        {
            true => "in the preset's `plugins`, or take it out there",
            false => "in a preset folder of your own",
        };
        diagnosis = diagnosis
            .link("the preset's own", cx.place(&cx.rows()[own.row].object))
            .help(format!("change `{}` {way}", own.label()));
    }
    Account { diagnosis, row, suspects: keys_of(cx, row, &["config", "disabled"]) }
}
