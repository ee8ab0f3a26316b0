use super::*;

/// A route written as `0.config.port`.
fn at(path: &str) -> Vec<Hop> {
    let hop = |word: &str| word.parse().map_or_else(|_| word.into(), Hop::Item);
    path.split('.').filter(|word| !word.is_empty()).map(hop).collect()
}

fn value(text: &str) -> Value {
    parse(text).unwrap().value
}

#[track_caller]
fn check(before: &str, edit: impl Fn(&mut Draft) -> Option<()>, after: &str) {
    for end in ["\n", "\r\n"] {
        let mut draft = Draft::new(before.replace('\n', end).as_bytes(), before.starts_with("{\n"));
        edit(&mut draft).expect("the edit is made");
        assert_eq!(draft.text, after.replace('\n', end));
    }
}

#[test]
fn setting_keeps_comments_anchors_and_style() {
    let set =
        |path: &'static str, new: &'static str| move |draft: &mut Draft| draft.set(&at(path), value(new));
    check("- a: no # why\n", set("0.a", "false"), "- a: false # why\n");
    check("- a: # why\n  b: 1\n", set("0.a", "{x: 1}"), "- a: # why\n    x: 1\n  b: 1\n");
    check("- a: 1 # why\n# end\n", set("0.b.c", "[2]"), "- a: 1 # why\n  b:\n    c:\n      - 2\n# end\n");
    check("- {a: 1}\n", set("0.b", "'x, y'"), "- {a: 1, b: 'x, y'}\n");
    check("- {a}\n", set("0.a", "!!js f(a, b)"), "- {a: !!js 'f(a, b)'}\n");
    check("- &n {a: 1}\n- *n\n", set("1.a", "2"), "- &n {a: 1}\n- a: 2\n");
    check("- a: &n 1\n  b: *n\n", set("0.a", "2"), "- a: &n 2\n  b: *n\n");
    check("- a: !!js x\n", set("0.a.b", "2"), "- a:\n    b: 2\n");
}

#[test]
fn items_are_added_in_the_list_s_own_style() {
    let push = |path: &'static str| move |draft: &mut Draft| draft.push(&at(path), value("{id: x}"));
    check("\u{feff}# mine\n[]\n", push(""), "\u{feff}# mine\n- id: x\n");
    check("# one\n# two", push(""), "# one\n# two\n- id: x\n");
    check("- insert:\n  - a\n", push("0.insert"), "- insert:\n  - a\n  - id: x\n");
    check("[\n  a # one\n]\n", push(""), "[\n  a, # one\n  {id: x}\n]\n");
    let list = |draft: &mut Draft| draft.push(&at("l"), value("b"));
    check("{\n \"l\": [\n  \"a\"\n ]\n}", list, "{\n \"l\": [\n  \"a\",\n  \"b\"\n ]\n}");
}

#[test]
fn removing_takes_only_the_part_s_own_lines() {
    let remove = |path: &'static str| move |draft: &mut Draft| draft.remove(&at(path));
    check("- a: 1\n  b: 2\n", remove("0.a"), "- b: 2\n");
    check("- a: 1\n  # b\n  b: 2\n", remove("0.a"), "- \n  # b\n  b: 2\n");
    check("# top\n- a: 1\n", remove("0"), "# top\n[]\n");
    check("- [a, b, c]\n", remove("0.2"), "- [a, b]\n");
    check("- a: &n 1\n- b: *n\n", remove("0"), "- b: 1\n");
}

#[test]
fn an_edit_that_dsh_would_misread_is_refused() {
    // After a bare dash, DSH's reader takes the next dash for the same list, whatever its column.
    let mut draft = Draft::new(b"- a:\n  -\n  - 1\n- b\n", false);
    assert_eq!(draft.remove(&at("0.a.1")), None);
    assert_eq!(draft.bytes(), b"- a:\n  -\n  - 1\n- b\n");
}

#[test]
fn a_moved_entry_keeps_its_comments_and_gbk_bytes() {
    let mut draft = Draft::new(b"- id: x # \xd6\xd0\xce\xc4\r\n  k: \"v\"\r\n- id: y\r\n", false);
    let entry = draft.cut(&at("0")).unwrap();
    draft.push(&[], entry.listed().under("insert")).unwrap();
    draft.rename(&at("1.insert.0.k"), "name").unwrap();
    assert_eq!(
        draft.bytes(),
        b"- id: y\r\n- insert:\r\n    - id: x # \xd6\xd0\xce\xc4\r\n      name: \"v\"\r\n"
    );
}

fn routes(value: &Value, here: Vec<Hop>, all: &mut Vec<Vec<Hop>>) {
    let keys = value.as_plain_map().into_iter().flat_map(|map| map.keys().cloned().map(Hop::Key));
    for hop in keys.chain((0..value.as_list().map_or(0, <[_]>::len)).map(Hop::Item)) {
        routes(&value.hop(&hop).unwrap().value, [here.clone(), vec![hop]].concat(), all);
    }
    all.push(here);
}

#[test]
fn any_series_of_edits_changes_the_data_as_asked_and_no_more() {
    const START: &str = "# top\n- id: a # one\n  config: &c\n    text: |\n      two\n      lines\n\n    list:\n    - 1\n    - ~\n    - - 2\n      - 3\n\
        - {id: b, config: *c, e: [], 7: x}\n-   insert: [\n      {id: c}, # three\n      d,\n    ]\n    empty:\n    js: !!js a\n- last: >-\n    end";
    let values = ["1", "'a: b'", "[]", "{k: [1, {m: n}]}", "\"x\\ny\"", "!!js \"a ? 'b' : c\"", "[[1]]", "~"]
        .map(value);
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut draft = Draft::new(START.replace('\n', ["\n", "\r\n"][seed as usize % 2]).as_bytes(), false);
        for _ in 0..5 {
            let (before, text) = (draft.root().unwrap().value, draft.text.clone());
            let mut all = Vec::new();
            routes(&before, Vec::new(), &mut all);
            let (mut route, new) = (random.choice(all).unwrap(), random.choice(&values).unwrap().clone());
            draft.unshare(&route).unwrap();
            let (done, wanted) = match (random.u8(..3), before.at(&route).unwrap(), route.split_last()) {
                (0, _, Some((hop, outer))) => {
                    let rest = match (hop, before.at(outer).unwrap()) {
                        (Hop::Item(at), Value::List(items)) => {
                            Value::List([&items[..*at], &items[at + 1..]].concat().into())
                        }
                        (_, map) => {
                            let pairs = map.as_map().unwrap().clone().into_iter();
                            pairs
                                .filter(|(key, _)| Hop::Key(key.clone()) != *hop)
                                .collect::<crate::yaml::Map>()
                                .into()
                        }
                    };
                    (draft.remove(&route), before.with(outer, rest))
                }
                (_, Value::List(items), _) => {
                    let (at, mut items) = (random.usize(..=items.len()), items.to_vec());
                    items.insert(at, new.clone().into());
                    (draft.insert(&route, at, new), before.with(&route, Value::List(items.into())))
                }
                (choice, ..) => {
                    route.extend((choice == 1).then(|| "new".into()));
                    (draft.set(&route, new.clone()), before.with(&route, new))
                }
            };
            assert!(done.is_some(), "seed {seed}: no edit at {route:?} of\n{text}\nfor {}", wanted.to_json());
            assert!(
                draft.root().unwrap().value == wanted,
                "seed {seed}: {route:?} of\n{text}\ngave\n{}",
                draft.text
            );
            assert!(draft.text.starts_with("# top"));
        }
    }
}

#[test]
fn retyping_keeps_what_was_not_touched() {
    let original = b"\xef\xbb\xbf# \xd6\xd0\r\n- a: no # \xce\xc4\n- b\r\n";
    let shown = editor_text(original);
    assert_eq!(retype(original, &shown), original);
    let typed = shown.replace("no", "false") + "- 新\n";
    let saved = retype(original, &typed);
    assert_eq!(saved, b"\xef\xbb\xbf# \xd6\xd0\r\n- a: false # \xce\xc4\n- b\r\n- \xe6\x96\xb0\r\n");
    assert_eq!(editor_text(&saved), typed);
}

#[test]
fn any_bytes_survive_a_draft_and_any_typing_reads_back() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces: [&[u8]; 8] =
        [b"a", b"\n", b"\r\n", b"\r", b"\xd6", "中".as_bytes(), "\u{10ff41}".as_bytes(), b" "];
    let mut noise =
        || (0..random.usize(..12)).flat_map(|_| random.choice(pieces).unwrap()).copied().collect::<Vec<_>>();
    for _ in 0..2000 {
        let (original, typed) = (noise(), editor_text(&noise()));
        assert_eq!(Draft::new(&original, false).bytes(), original);
        assert_eq!(retype(&original, &editor_text(&original)), original);
        assert_eq!(editor_text(&retype(&original, &typed)), typed, "{original:?}");
    }
}
