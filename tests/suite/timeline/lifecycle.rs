//! Agent creation under each fault at each point.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::generate::{FAULTS, POINTS, can_strike};
use super::story::{PATCH, Story, plugin};
use crate::common::{Dsh, check_together, sweep};

/// Each disturbed creation is followed by an undisturbed one with the same id.
fn matrix(dsh: Dsh) -> Story {
    let cells = FAULTS.iter().flat_map(|fault| POINTS.map(|point| (fault, point)));
    cells.filter(|(fault, point)| can_strike(fault, point)).fold(
        Story::web(dsh, "every fault"),
        |story, (fault, point)| {
            let id = format!("{fault}-at-{point}");
            story
                .then(json!({ "createAgent": id, "fault": fault, "point": point }))
                .then(json!({ "createAgent": id }))
                .then(json!({ "disposeAgent": id }))
        },
    )
}

#[test]
fn every_fault_at_every_point_ends_as_on_dsh() {
    check_together(&Dsh::MAIN.map(matrix), |story| {
        let frames = story.confirmed();
        for (at, real) in story.real_frames().iter().enumerate() {
            assert_eq!(frames[at]["create"]["message"], real["create"]["message"], "step {at}");
            if at % 3 == 2 {
                let again = real["create"].get("message").unwrap_or(&real["create"]["outcome"]);
                assert_eq!(frames[at - 1]["create"]["sameIdAgain"], *again, "step {at}");
            }
        }
        Ok(())
    });
}

#[test]
fn a_second_agent_factory_fails_its_row() {
    let story = Story::web(Dsh::V021, "factories")
        .file("profiles/web/loop.mjs", plugin(&["agents"], "ctx.agents.setFactory({})"));
    let frames = story.write(PATCH, "- insert: [{id: second, name: ./loop.mjs}]").confirmed();
    assert_eq!(frames[1]["rows"]["second"]["error"], "the agent factory is taken");
}

/// No run of DSH is needed for these, so they cover many more orders than the stories do.
#[test]
fn the_invariants_hold_under_any_order_of_faults() {
    let own = |tool: &str| {
        let plugins = json!([{ "id": tool, "name": format!("@deepseek-ai/dsh-tool-{tool}") }]);
        json!([{ "insert": [{ "id": "own", "name": "@deepseek-ai/dsh-agent-preset", "config": { "id": "own", "plugins": plugins } }] }])
    };
    let patches = [own("web"), own("goal"), own("absent"), json!([{ "id": "agent-loop", "disabled": true }])];
    for (seed, dsh) in (0..sweep(6, 200)).zip(Dsh::MAIN.into_iter().cycle()) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let preset = if dsh == Dsh::V015 { "chat" } else { "own" };
        let story = (0..40).fold(
            Story::web(dsh, seed)
                .file(PATCH, if dsh == Dsh::V015 { json!([]) } else { own("web") }.to_string()),
            |story, _| {
                let agent = format!("agent-{}", rng.u8(..24));
                let (fault, point) = (rng.choice(FAULTS).unwrap(), rng.choice(POINTS).unwrap());
                match rng.u8(..10) {
                    0..5 if can_strike(fault, point) => story.then(
                        json!({ "createAgent": agent, "preset": preset, "fault": fault, "point": point }),
                    ),
                    0..8 => story.create(&agent, preset),
                    8 => story.then(json!({ "disposeAgent": agent })),
                    _ => story.write(PATCH, rng.choice(&patches).unwrap()),
                }
            },
        );
        let (frames, mut stored) = (story.frames(), BTreeSet::new());
        for (pair, step) in frames.windows(2).zip(story.steps.as_array().unwrap()) {
            let context = format!("seed {seed}, step {}", pair[1]["step"]);
            if let Some(agent) = step["createAgent"].as_str() {
                check_creation(&pair[0], &pair[1], agent, step, &mut stored, &context);
            }
            check_generations(&pair[1], dsh == Dsh::V021, &context);
        }
    }
}

fn check_creation<'a>(
    before: &Value,
    frame: &Value,
    agent: &'a str,
    step: &Value,
    stored: &mut BTreeSet<&'a str>,
    context: &str,
) {
    let create = &frame["create"];
    let events = Vec::<String>::deserialize(create.get("events").unwrap_or(&json!([]))).unwrap();
    let at = |event: &str| events.iter().position(|it| it == event);
    let is_new = at("returned").is_some() && at("agent/disposed").is_none();
    for (begin, end) in [
        ("setup", "scope-disposed"),
        ("session/created", "session/disposed"),
        ("agent/created", "agent/disposed"),
    ] {
        assert_eq!(
            at(end).is_some(),
            at(begin).is_some() && !is_new,
            "{context}: what began must end, and only that"
        );
    }
    let order = [
        "setup",
        "commit",
        "session/created",
        "agent/created",
        "scope-disposed",
        "agent/disposed",
        "session/disposed",
    ];
    assert!(order.iter().filter_map(|event| at(event)).is_sorted(), "{context}: {events:?}");
    assert_eq!(create["outcome"] == "created", at("returned").is_some(), "{context}");
    let stages = create["stages"].as_array().into_iter().flatten();
    assert!(
        stages.take_while(|it| it["stage"] != "publish").all(|it| it["agentListed"] == false),
        "{context}: listed too early"
    );
    assert!(at("session/created").is_none() || stored.insert(agent), "{context}: an id was used twice");
    let names = |frame: &Value| BTreeSet::from_iter(frame["agents"].as_object().unwrap().keys().cloned());
    let mut wanted = names(before);
    wanted.extend(is_new.then(|| agent.to_owned()));
    let ends_all = step["fault"] == "factory-unload" && names(frame).is_empty();
    assert!(ends_all || names(frame) == wanted, "{context}: another agent was touched");
}

fn check_generations(frame: &Value, releases: bool, context: &str) {
    let agents = frame["agents"].as_object().unwrap();
    for (id, preset) in frame["presets"].as_object().unwrap() {
        let held: Vec<_> =
            agents.values().filter(|it| it["preset"] == **id).map(|it| &it["generation"]).collect();
        let live = preset["live"].as_array().unwrap();
        assert!(held.iter().all(|it| live.contains(it)), "{context}: an agent lost its generation");
        assert!(
            !releases || live.iter().all(|it| *it == preset["current"] || held.contains(&it)),
            "{context}: a generation leaks"
        );
    }
}
