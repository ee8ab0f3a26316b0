/** Says what DSH makes of a home, without running it. Rejects only if it could not look. */
export function inspect(options: InspectOptions): Promise<Report>;

export interface InspectOptions {
  /** The files of the home, by their paths in it. A file that is not here is absent. */
  files: Record<string, string | Uint8Array>;
  profile: string;
  /** The `--patch` files in order, as keys of `files`. */
  patches?: string[];
  /** Variables that are set, or with `null` unset. All others are unknown. */
  env?: Record<string, string | null>;
  /** The version of DSH. The default is the newest that the site has a catalog for. */
  dsh?: string;
  /** The app's own arguments. */
  args?: string[];
  /** The default is the platform that the caller runs on. */
  platform?: "linux" | "darwin" | "win32";
  /** Absolute paths on the machine that runs DSH. Without them, what depends on them is unknown. */
  home?: string;
  cwd?: string;
  userHome?: string;
  /** Leaves secrets unmasked. */
  reveal?: boolean;
}

export interface Report {
  schema: 1;
  dsh: string;
  /** The release whose shipped rows stand in for those of `dsh`. */
  borrowedFrom?: string;
  profile: string;
  outcome: "started" | "failed" | "unknown";
  /** Whether that release's rules were checked against a run, only read, or are a guess from an older one. */
  basis: "run" | "read" | "unverified";
  /** Why the outcome is unknown, and what would settle it. */
  doubt?: string;
  condition?: string;
  /** Unstated variables that DSH's own rows read, and that are taken to be unset or valid. */
  assumed?: string[];
  caveats?: string[];
  layers: Layer[];
  rows: Row[];
  presets?: { id: string; state: "ready" | "waiting" | "broken" | "unknown"; rows: Row[] }[];
  edits: Edit[];
  /** Root causes first. */
  findings: Finding[];
}

export interface Layer {
  name: string;
  kind: "shipped" | "bundle" | "dump" | "profile" | "home" | "overlay" | "launcher";
  state: "applied" | "absent" | "skipped" | "failed" | "not-loaded";
  files: string[];
}

export interface Row {
  id: string | null;
  name: string | null;
  state: "active" | "pending" | "failed" | "disabled" | "unknown";
  missing: string[];
  provides: string[];
  group?: string;
  /** Why its state is unknown, and what would settle it. */
  doubt?: string;
  condition?: string;
  expressions?: { key: string; value: string; dependsOn: string[] }[];
}

export interface Edit {
  file: string;
  line: number;
  endLine: number;
  verdict: "effective" | "no-effect" | "unknown";
  rule: string | null;
  part: "file" | "entry" | "row" | "key";
  /** The stages that bear on it, up to the one that stops it. */
  trail: { stage: Stage; result: "passed" | "stopped" | "unknown" }[];
  label: string;
  row?: string;
  key?: string;
  severity?: Severity;
  message?: string;
  help?: string;
  links?: Link[];
}

export interface Finding {
  rule: string;
  reason: string;
  severity: Severity;
  file: string;
  line: number;
  column: number;
  message: string;
  help?: string;
  row?: string;
  /** The rows that wait, or are unknown, because of it. */
  victims?: string[];
  links?: Link[];
}

export type Stage = "read" | "parse" | "match" | "merge" | "schema" | "active" | "visible";

export type Severity = "error" | "warning" | "note";

export interface Link {
  label: string;
  file: string;
  line: number;
}
