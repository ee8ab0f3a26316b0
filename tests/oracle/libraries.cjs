// Answers questions with the js-yaml and semver that DSH ships.
//
//     NODE_PATH=<their folder> node libraries.cjs yaml|semver < <a JSON list of questions>

const { readFileSync } = require("node:fs");
const yaml = require("js-yaml");
const semver = require("semver");

const expression = new yaml.Type("tag:yaml.org,2002:js", {
  kind: "scalar",
  resolve: (source) => typeof source === "string",
  construct: (source) => ({ __jsExpr: source }),
  predicate: (value) => "__jsExpr" in Object(value),
  represent: (value) => value.__jsExpr,
});
const schema = yaml.JSON_SCHEMA.extend(expression);

const oracles = {
  // The document as a dump writes it, or the error.
  yaml(text) {
    try {
      return yaml.dump([yaml.load(text, { schema }) ?? null], { schema, noRefs: true }).toWellFormed();
    } catch (error) {
      return String(error).toWellFormed();
    }
  },
  semver: ([version, range]) =>
    range.trim() !== "" && semver.satisfies(version, range, { includePrerelease: true }),
};

const questions = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify(questions.map(oracles[process.argv[2]])));
