//! Genes without an engine: ids, folders, starter inputs and the library. `tests/browser` runs them.

use std::fs;
use std::rc::Rc;

use dsh_whatif::gene::{Anatomy, Found, Gene, Library, Limits, Modules, Receipt, find, starter};
use serde_json::json;

type File<'a> = (&'a str, &'a [u8]);

const ECHO: &str = include_str!("../../examples/genes/echo.wat");
const WORD_COUNT: &[u8] = include_bytes!("../genes/vectors/01-direct-word-count/gene.wasm");
const WORD_COUNT_ID: &str = "v2:522fcf9334cfe090dbdeddc6e6c2210929f92e84e4c3fe037acd909739259faa";
const NATIVE: &str = r#"{"domain": "vector", "fidelity": "Native", "inputSchema": {}, "outputSchema": {}}"#;

fn opened(files: &[File]) -> Found {
    find(files.iter().map(|(name, bytes)| (name.to_string(), Rc::from(*bytes))).collect())
}

fn ids(files: &[File]) -> Vec<Result<String, String>> {
    let found = opened(files);
    assert_eq!(found.problems, [""; 0]);
    found.genes.iter().map(|(gene, _)| gene.id(&found.modules)).collect()
}

fn stored() -> Library {
    let path = "tests/stored/gene-library-1.zip";
    opened(&[("library.zip", &fs::read(path).unwrap())]).libraries.remove(0)
}

#[test]
fn the_id_is_the_same_however_the_phenotype_was_saved() {
    let renamed =
        NATIVE.replace('{', "{\r\n").replacen('{', "\u{feff}{\"name\": \"词\", \"version\": \"9\",", 1);
    let wide: Vec<u8> = renamed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for phenotype in [NATIVE.as_bytes(), renamed.as_bytes(), &wide] {
        assert_eq!(
            ids(&[("a/phenotype.json", phenotype), ("a/gene.ir.wasm", WORD_COUNT)]),
            [Ok(WORD_COUNT_ID.into())]
        );
    }
    assert_eq!(ids(&[("count.wasm", WORD_COUNT)]), [Ok(WORD_COUNT_ID.into())]);
}

#[test]
fn a_module_gets_the_sections_that_rotifer_would_add() {
    let wat = fs::read("tests/genes/vectors/01-direct-word-count/gene.wat").unwrap();
    assert_eq!(
        ids(&[("a/phenotype.json", NATIVE.as_bytes()), ("a/gene.wat", &wat)]),
        [Ok(WORD_COUNT_ID.into())]
    );
    let found = opened(&[("echo.wat", ECHO.as_bytes())]);
    let (gene, limits) = (&found.genes[0].0, Limits::default());
    assert!(Anatomy::of(gene.wasm(&found.modules).unwrap(), &limits).warnings[0].contains("rotifer.version"));
    let [_, (_, module)] = gene.files(&found.modules).unwrap();
    assert_eq!(Anatomy::of(&module, &limits).warnings, [""; 0]);
}

#[test]
fn a_dependency_counts_by_its_id_and_a_cycle_has_none() {
    let needing = |name: &str| NATIVE.replacen('{', &format!(r#"{{"dependencies": ["{name}"],"#), 1);
    let pair = |a: &str, b: &str| {
        let modules = [("g/a/gene.ir.wasm", WORD_COUNT), ("g/b/gene.ir.wasm", WORD_COUNT)];
        ids(&[modules, [("g/a/phenotype.json", a.as_bytes()), ("g/b/phenotype.json", b.as_bytes())]].concat())
    };
    let by_name = pair(&needing("b"), NATIVE);
    assert_eq!(by_name, pair(&needing(WORD_COUNT_ID), NATIVE));
    assert!(by_name[0].is_ok() && by_name[0] != by_name[1]);
    assert!(pair(&needing("b"), &needing("a")).iter().all(Result::is_err));
}

#[test]
fn what_cannot_run_says_why() {
    let (hybrid, wrapped) = (NATIVE.replace("Native", "Hybrid"), NATIVE.replace("Native", "Wrapped"));
    let cases: [(&[File], &str); 4] = [
        (&[("a/phenotype.json", hybrid.as_bytes()), ("a/gene.ir.wasm", WORD_COUNT)], "Hybrid"),
        (&[("a/phenotype.json", wrapped.as_bytes()), ("a/SKILL.md", b"Write.")], "Wrapped"),
        (&[("a/phenotype.json", NATIVE.as_bytes()), ("a/index.ts", b"")], "not compiled"),
        (&[("plugin.ts", b"")], "cannot be ranked"),
    ];
    for (files, reason) in cases {
        let found = opened(files);
        assert!(found.genes[0].0.runnable(&found.modules).unwrap_err().contains(reason), "{reason}");
    }
    let problems = opened(&[("a/phenotype.json", b"{\n\"domain\": }")]).problems;
    assert!(problems[0].contains("`a/phenotype.json`") && problems[0].contains("line 2"), "{problems:?}");
}

#[test]
fn a_starter_fits_its_schema() {
    for schema in [
        json!({"required": ["a"], "properties": {"a": {"type": "array", "minItems": 2, "items": {"enum": ["x"]}}}}),
        json!({"type": ["string", "null"], "minLength": 9}),
        json!({"type": "string", "maxLength": 1}),
        json!({"$ref": "#/definitions/a", "definitions": {"a": {"oneOf": [{"type": "boolean"}]}}}),
        json!({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}),
        json!({"type": "number", "minimum": 11, "multipleOf": 5}),
        json!({"type": "number", "exclusiveMaximum": -3}),
    ] {
        assert!(jsonschema::draft7::is_valid(&schema, &starter(&schema)), "{schema}: {}", starter(&schema));
    }
    let endless = json!({"type": "array", "minItems": 1_000_000, "items": {"$ref": "#"}});
    assert!(starter(&endless).to_string().len() < 100_000);
}

#[test]
fn a_rebuilt_module_keeps_its_phenotype_and_the_installed_build_still_competes() {
    let mut library = Library::default();
    let first = Gene::bare("count", WORD_COUNT, &mut library.modules);
    library.shelve(first);
    library.install("count", "").unwrap();
    let rebuilt = Gene::assembled("count", ECHO.into(), &mut library.modules).unwrap();
    library.shelve(rebuilt);
    library.tidy();
    let contestants = library.contestants("vector");
    assert_eq!(contestants.iter().map(|it| &it.name).collect::<Vec<_>>(), ["count", "count (installed)"]);
    assert_eq!(**contestants[1].wasm(&library.modules).unwrap(), *WORD_COUNT);
}

#[test]
fn a_stored_library_opens_whole_and_an_import_replaces_nothing() {
    let (theirs, mut own) = (stored(), Library::default());
    let history: Vec<_> = theirs.slots["vector"].iter().map(|entry| entry.gene.name.as_str()).collect();
    assert_eq!(history, ["count", "echo", "count"]);
    assert_eq!((theirs.suite("vector").test_cases.len(), theirs.modules.0.len()), (1, 2));
    own.absorb(stored());
    own.absorb(stored());
    assert_eq!(own, theirs);

    let mut parted = stored();
    parted.roll_back("vector", 1, "later").unwrap();
    own.roll_back("vector", 0, "later").unwrap();
    own.absorb(parted.clone());
    assert_eq!(own.slots["vector-2"], parted.slots["vector"]);
    assert_eq!(own.slots["vector"].last().unwrap().gene.name, "count");
}

#[test]
fn a_library_that_is_damaged_or_newer_is_refused() {
    let files = stored().files();
    let with = |ending: &str, bytes: &[u8]| {
        Library::open(|name| Ok(if name.ends_with(ending) { bytes.into() } else { files[name].clone() }))
    };
    assert!(with(".wasm", b"").unwrap_err().contains("damaged"));
    assert!(with(".json", br#"{"format": 2}"#).unwrap_err().contains("newer"));
}

#[test]
fn a_proposal_lapses_with_any_change_to_what_it_rests_on() {
    let receipt: Receipt = serde_json::from_slice(&fs::read("tests/stored/receipt-1.json").unwrap()).unwrap();
    let [proposal] = &stored().proposals("vector", &receipt)[..] else { panic!("one slot, one proposal") };
    let changes: [fn(&mut Library); 4] = [
        |library| library.roll_back("vector", 0, "").unwrap(),
        |library| library.suites.clear(),
        |library| library.limits.fuel = 1,
        |library| _ = library.shelve(Gene::bare("echo", WORD_COUNT, &mut Modules::default())),
    ];
    for change in changes {
        let mut library = stored();
        change(&mut library);
        assert!(library.approve(proposal.clone(), "").unwrap_err().contains("lapsed"));
    }
    let mut library = stored();
    library.approve(proposal.clone(), "").unwrap();
    assert_eq!(library.installed("vector").next().unwrap().1.name, "echo");
    assert_eq!(library.proposals("vector", &receipt), []);
}

#[test]
#[ignore = "needs Rotifer's gene-id-v2-vectors.json, named by DSH_WHATIF_GENE_IDS"]
fn ids_are_those_of_rotifers_vectors() {
    let file = fs::read(std::env::var("DSH_WHATIF_GENE_IDS").unwrap()).unwrap();
    let all: serde_json::Value = serde_json::from_slice(&file).unwrap();
    let genes: Vec<_> = all["vectors"].as_array().unwrap().iter().filter(|it| it["kind"] == "gene").collect();
    assert!(!genes.is_empty());
    for vector in genes {
        let mut phenotype = vector["phenotype"].clone();
        if let Some(ids) = vector.get("dependencyIds") {
            phenotype["dependencies"] = ids.clone();
        }
        let bytes = |hex: &str| -> Vec<u8> {
            (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
        };
        let sources =
            vector["files"].as_object().into_iter().flatten().map(|(name, hex)| (name.as_str(), hex));
        let files: Vec<_> = sources
            .chain(vector.get("wasm_hex").map(|hex| ("gene.wasm", hex)))
            .map(|(name, hex)| (format!("a/{name}"), bytes(hex.as_str().unwrap())))
            .chain([("a/phenotype.json".into(), phenotype.to_string().into())])
            .collect();
        let files: Vec<File> = files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
        assert_eq!(
            ids(&files)[0].as_deref(),
            Ok(vector["expected"]["id"].as_str().unwrap()),
            "{}",
            vector["name"]
        );
    }
}
