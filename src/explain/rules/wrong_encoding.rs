use super::{Context, Example, Finding, Rule, Stage};
use crate::compose::Document;
use crate::files::path;
use crate::yaml::{Node, Span, Value};

pub static RULE: Rule = Rule {
    name: "wrong-encoding",
    stage: Stage::Read,
    doc: "DSH reads every file as UTF-8 and says nothing when one is not. In a file saved as GBK (Notepad's \
          \"ANSI\"), text outside ASCII turns into `\u{fffd}`. A `.env` file saved as UTF-16 sets nothing.",
    example: Example::new(
        "sdk-minimal",
        "- insert:\n    - { id: \u{fffd}\u{fffd}, name: cordis:group, group: true, config: [] }\n",
        "- insert:\n    - { id: 工具, name: cordis:group, group: true, config: [] }\n",
    ),
    judge: None,
    find: Some(find),
};

const HELP: &str = "save the file as UTF-8, and retype any text that still looks garbled";

fn find(cx: &Context) -> Vec<Finding> {
    let layers = cx.composition.stack.layers.iter().filter(|layer| layer.kind.is_own());
    let patches = layers.flat_map(|layer| &layer.documents).filter(|document| is_garbled(&document.text));
    let in_patches = patches.filter_map(|document| {
        let place = document.place(first_garbled(document.yaml().ok()?)?);
        let message = "this text is not UTF-8, so DSH gets `\u{fffd}` in place of its characters";
        Some(RULE.says("not-utf-8", "garbled text", message).help(HELP).at(place))
    });
    let launch = cx.loader.launch;
    let folders = launch.cwd.iter().filter(|cwd| **cwd != launch.home).chain([&launch.home]);
    in_patches.chain(folders.filter_map(|folder| in_variables(cx, &path::join(folder, ".env")))).collect()
}

fn is_garbled(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// Garbled comments do no harm, so only keys and values count.
fn first_garbled(node: &Node) -> Option<Span> {
    match &node.value {
        Value::Text(text) => is_garbled(text).then_some(node.span),
        Value::List(items) => items.iter().find_map(first_garbled),
        Value::Map(map) => match node.value.expression() {
            Some(source) => is_garbled(source).then_some(node.span),
            None => map.iter().find_map(|(key, field)| {
                is_garbled(key).then_some(field.key_span).or_else(|| first_garbled(&field.node))
            }),
        },
        _ => None,
    }
}

fn in_variables(cx: &Context, file: &str) -> Option<Finding> {
    if cx.loader.files.read(file).text()?.contains('\0') {
        let name = cx.loader.launch.name_of(file);
        let message = format!("`{name}` is saved as UTF-16, so it sets none of its variables");
        // A blank stand-in, as the file's own lines hold secrets.
        let place = Document::new(&name, file, String::new()).place_at(0);
        return Some(
            RULE.says("utf-16", "not read", message).help("save the file as UTF-8 without BOM").at(place),
        );
    }
    let mut lines = cx.boot.environment.assignments.iter().filter(|line| line.place.document.path == file);
    let line = lines.find(|line| is_garbled(&line.value))?;
    let message = format!(
        "the value of `{}` is not UTF-8, so DSH gets `\u{fffd}` in place of its characters",
        line.name
    );
    Some(RULE.says("not-utf-8", "garbled text", message).help(HELP).at(line.place.clone()))
}
