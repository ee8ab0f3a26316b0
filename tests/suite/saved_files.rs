//! Files as editors, shells and chat windows leave them: the cause is named wherever DSH misreads one.

use crate::common::{Case, Dsh, check_all};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The errors and warnings, as `rule/reason file:line`.
fn problems(case: &Case) -> Vec<String> {
    let report = case.cli(&["check", "--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap().iter().filter(|found| found["severity"] != "note");
    let words = findings.map(|it| format!("{}/{} {}:{}", it["rule"], it["reason"], it["file"], it["line"]));
    words.map(|text| text.replace('"', "")).collect()
}

#[test]
fn the_cause_is_named_and_nothing_else() {
    let home = || Case::new(Dsh::V021, "sdk");
    let edit = "- id: llm-retry\n  disabled: true\n";
    let exemptions = |bytes: &[u8]| home().profile_file("compatibility.json", bytes);
    let cases = [
        home().home_patch(format!("\u{feff}{}", edit.replace('\n', "\r\n"))).named(""),
        home().home_patch([b"# \xce\xd2\n", edit.as_bytes()].concat()).named(""),
        home().file("home/.env", b"# \xce\xd2\r\nA=b\r\n").named(""),
        home().home_patch(utf16(edit)).named("yaml-syntax/utf-16 cordis.patch.yml:1"),
        home().home_patch(format!("```yaml\n{edit}```\n")).named("yaml-syntax/code-fence cordis.patch.yml:1"),
        home()
            .home_patch(
                b"- insert:\n  - { id: \xd6\xb5\xce\xd2, name: cordis:group, group: true, config: [] }\n",
            )
            .named("wrong-encoding/not-utf-8 cordis.patch.yml:2"),
        home().file("home/.env", b"A=b\nB=\xce\xd2\n").named("wrong-encoding/not-utf-8 .env:2"),
        home().file("home/.env", utf16("A=b\r\n")).named("wrong-encoding/utf-16 .env:1"),
        home()
            .profile_patch(edit)
            .profile_file("package.json", "\u{feff}{}")
            .named("invalid-manifest/bom profiles/sdk/package.json:1"),
        exemptions(b"{}").named(""),
        exemptions("\u{feff}{}".as_bytes()).named("invalid-manifest/bom profiles/sdk/compatibility.json:1"),
        exemptions(&utf16("{}")).named("invalid-manifest/utf-16 profiles/sdk/compatibility.json:1"),
        exemptions(b"{\n\"a@1.0.0\": [],\n}")
            .named("invalid-manifest/syntax profiles/sdk/compatibility.json:3"),
    ];
    check_all(cases, |case| match problems(case).join(", ") {
        found if found == case.name => Ok(()),
        found => Err(format!("found {found}")),
    });
}
