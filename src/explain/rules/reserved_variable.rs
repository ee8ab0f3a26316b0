use super::{Context, Example, Finding, Grade, Rule, Severity, Stage};
use crate::explain::mend::commenting_out;

pub static RULE: Rule = Rule {
    name: "reserved-variable",
    stage: Stage::Read,
    doc: "A `.env` file sets a variable that only the launching environment may set, and DSH does not start. Among \
          them are `PATH`, `NODE_OPTIONS`, `DEEPSEEK_BASE_URL` and all that start with `DSH_`. Proxy variables are \
          allowed in the home's `.env` and not in a project's.",
    example: Example::new("sdk-minimal", "DSH_PERMISSION_MODE=read-only\n", "TEAM_MODEL=deepseek-flash\n")
        .in_file("../../.env"),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let reserved = cx.boot.environment.assignments.iter().filter(|assignment| assignment.is_reserved);
    let finding = |crate::boot::Assignment { name, place, .. }: &crate::boot::Assignment| {
        let message = format!("this `.env` file may not set `{name}`; DSH does not start");
        let diagnosis = RULE.says("reserved", "not allowed here", message).severity(Severity::Error);
        let help = format!("remove the line, and set `{name}` in the system's or the shell's environment");
        Finding {
            voids: vec![place.clone()],
            ..diagnosis
                .help(help)
                .fix(
                    Grade::Choice,
                    format!("comment out the line, so that DSH starts without `{name}`"),
                    commenting_out(place),
                )
                .at(place.clone())
        }
    };
    reserved.map(finding).collect()
}
