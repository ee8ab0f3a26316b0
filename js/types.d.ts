/** Says what DSH makes of a home, without running it. Rejects only if it could not look. */
export function inspect(options: InspectOptions): Promise<Report>;

/** Says what an agent of each preset sees, and why. */
export function agents(options: InspectOptions): Promise<Agents>;

/** Starts a simulated DSH on a home, and plays the steps on it. */
export function simulate(options: InspectOptions, steps: Step[]): Promise<Trace>;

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
  /** What MCP servers answered to `tools/list`, as JSON texts by their `serverName`. */
  toolLists?: Record<string, string>;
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
  /** When it takes hold if it is saved while DSH runs, and whether live agents then end or lose their preset. */
  takesHold?: "at-once" | "new-sessions" | "restart";
  endsAgents?: true;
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

export type Kind = "tool" | "section" | "skill" | "service";

export type Scope = "host" | "preset" | "agent" | "synthetic";

/** Something that an agent may see besides. A `*` at the end of `name` stands for any text. */
export interface Gap {
  kind?: Kind;
  name?: string;
  reason: string;
}

export interface Agents {
  schema: 1;
  dsh: string;
  profile: string;
  outcome: Report["outcome"];
  caveats: string[];
  /** One for each preset or, without presets, one for any agent. */
  agents: {
    preset: string | null;
    isDefault: boolean;
    state: "ready" | "waiting" | "broken" | "unknown";
    problem: string | null;
    /** Its sections in prompt order. */
    prompt: string[];
    unknown: Gap[];
  }[];
  /** Each has one cell for each of the agents. */
  lines: {
    kind: Kind;
    name: string;
    cells: { sees: "yes" | "idle" | "no" | "unknown"; layer?: Scope; why: string; links?: Link[] }[];
  }[];
  findings: Finding[];
}

/** Files go by their paths in the home. */
export type Step =
  | { write: string; text: string }
  | { remove: string }
  | {
      createAgent: string;
      preset?: string | null;
      parent?: string;
      bare?: boolean;
      fault?: "cancel" | "throw" | "owner-unload" | "factory-unload";
      point?: "before" | "storing" | "setup" | "commit" | "session-created" | "agent-created" | "live";
    }
  | { switchAgent: string; preset: string }
  | { disposeAgent: string }
  | { restart: true };

export interface Trace {
  version: string;
  caveats?: string[];
  /** The first follows the first start, and each other follows one step. */
  frames: Frame[];
}

export interface Frame {
  step: number;
  action: string;
  boot?: { outcome: Report["outcome"]; message?: string };
  reload?: {
    outcome: "applied" | "partial" | "rejected" | "skipped" | "unwatched" | "not-running" | "unknown";
    message?: string;
    logged?: string[];
  };
  save?: {
    saved: boolean;
    activated: "yes" | "new-sessions" | "partly" | "no" | "nothing-to-change" | "unknown";
    restartRequired: boolean;
  };
  create?: Called;
  switch?: Called;
  traps?: { kind: string; message: string }[];
  notes?: string[];
  /** What this frame supposes to have gone well. */
  doubt?: string;
  /** Only those that differ from the frame before. */
  rows: Record<
    string,
    {
      state: Row["state"] | "not-imported" | "removed";
      missing?: string[];
      error?: string;
      doubt?: string;
      declared?: unknown;
      config?: unknown;
      restarted?: true;
    }
  >;
  presets: Record<string, { current: number | null; live: number[]; broken?: string; removed?: true }> | null;
  globalTools: string[] | null;
  agents: Record<
    string,
    {
      preset: string | null;
      generation: number | null;
      tools: Record<string, Scope>;
      offered?: string[];
      sections?: { name: string; layer: Scope; empty?: true | null }[];
      promptError?: string;
      skills: Record<string, { provider: string; source: string; dir?: string }> | null;
      skillLog?: string[];
      unknown?: Gap[];
    }
  >;
}

export interface Called {
  outcome: "created" | "switched" | "refused" | "unknown";
  code?: string;
  message?: string;
  events?: string[];
  agentListed?: boolean;
  sessionListed?: boolean;
  sameIdAgain?: string;
}

export interface Limits {
  fuel?: number;
  memoryBytes?: number;
  tableElements?: number;
  timeoutMs?: number;
}

export type GeneOutcome =
  "ok" | "refused" | "out-of-fuel" | "trap" | "memory-limit" | "stack-overflow" | "timeout" | "host-failure";

export interface GeneRun {
  outcome: GeneOutcome;
  /** With `fuel`, only when the outcome is `ok`. Any other has a `reason`. */
  output?: unknown;
  fuel?: number;
  reason?: string;
  /** False if another machine might give another outcome. */
  reproducible: boolean;
  logs: { level: "debug" | "info" | "warning" | "error" | "stderr"; text: string }[];
  warnings: string[];
}

/** Rotifer's `testsuite.json`. */
export interface Suite {
  testCases: { input: unknown; expectedOutput?: unknown; expectedSchema?: unknown; timeout?: number }[];
}

export interface Receipt {
  format: 1;
  /** Best first. `module` and `output` are SHA-256 hashes. */
  ranking: {
    name: string;
    id: string | null;
    module: string;
    passed: number;
    fuel: number;
    fitness: number;
    cases: { passed: boolean; outcome: GeneOutcome; fuel: number | null; output: string | null }[];
  }[];
  unranked: { name: string; reason: string }[];
  rules: string;
  limits: Required<Limits>;
  context: object;
  suiteHash: string;
  suite: Suite;
  genes: { name: string; phenotype: unknown; module?: string }[];
  /** In base64, by their hashes. */
  modules: Record<string, string>;
}

export interface Verification {
  verified: boolean;
  differences: string[];
}

export function runGene(wasm: Uint8Array, input: unknown, limits?: Limits): Promise<GeneRun>;
export function rankGenes(genes: Record<string, Uint8Array>, suite: Suite, limits?: Limits): Promise<Receipt>;
export function verifyReceipt(receipt: Receipt | string): Promise<Verification>;
