// What the questions of `routes.py` answer, as far as the page reads it.

export interface Finding {
  key: string;
  seen: string;
  kind: string;
  severity: "error" | "warning" | "info";
  message: string;
  suggestion: string;
  spec: string;
  domain: string | null;
  requirement: string | null;
  rule: string | null;
  specPath: string | null;
  specLine: number | null;
  quote: string | null;
  note: string | null;
  path: string;
  symbol: string | null;
  changed: string[];
  location: { path: string; line: number };
  diff: string[];
  acknowledgements: { reason: string; author: string; agent: string | null; date: string }[];
  isBlocking: boolean;
  isStanding: boolean;
  isCleared: boolean;
  canAcknowledge: boolean;
  brokenLink: { project: string; spec: string; requirement: string; target: string } | null;
  /** The page sets it on older drift in code whose change on this branch is acknowledged. */
  isBehindAcknowledged?: boolean;
}

export interface Link {
  target: string;
  path: string;
  symbol: string;
  advisory: boolean;
  lenient: boolean;
  isBroken: boolean;
}

export interface Requirement {
  name: string;
  statement: string;
  links: Link[];
  /** What a list shows after a name that is only an id. */
  caption: string;
  guard: "own link" | "spec's link" | "only ranked" | "history";
  hasNoCode: boolean;
  level: number;
}

export interface Spec {
  name: string;
  path: string;
  purpose: string;
  history: boolean;
  level: number;
  links: Link[];
  requirements: Requirement[];
}

export interface Suggestion {
  project: string;
  spec: string | null;
  label: string;
  requirement: string | null;
  adr: string | null;
  target: string;
  path: string;
  symbol: string;
  score: number;
  evidence: string[];
  confident: boolean;
  probable: boolean;
  advisory: boolean;
  lenient: boolean;
  position: number;
  strength: "confident" | "probable" | "possible" | "weak";
  lines: [number, number] | null;
  traces: Traces;
}

export interface Traces {
  phrases: string[];
  /** Each shared word, in the forms that the code has. */
  words: string[][];
  lines: number[];
}

export interface Excerpt {
  path: string;
  line: number;
  header: string;
  lines: string[];
}

export interface UndecidedChange {
  id: string;
  seen: string;
  message: string;
  title: string;
  signs: { text: string; path: string; line: number }[];
  /** Only an earlier commit has this, and only the branch has the next two. */
  commit?: { oid: string; date: string; subject: string };
  suggestion?: string;
  isBlocking?: boolean;
}

export interface Decision {
  id: string;
  status: string;
  scope: string;
  title: string;
  rationale: string;
  consequences: string;
  proposedRequirement: string | null;
  affectedDomains: string[];
  affectedFiles: string[];
  supersedes: string | null;
  supersededBy: string | null;
  model: string | null;
  branch: string;
  onThisBranch: boolean;
  recordedAt: string;
  syncedToSpecs: string[];
}

export interface DecisionInFull extends Decision {
  seen: string;
  recorder: string;
  canWriteBack: boolean;
  reviews: { verdict: string; by: string; at: string; note: string }[];
  diff: string[];
  moreLines: number;
}

export interface Moment {
  key: string;
  label: string;
  title: string;
  status: string;
  date: string;
  time: string;
  summary: string;
  adr: string;
  decision: string;
  supersedes: string[];
  supersededBy: string[];
}

export interface Learning {
  id: string;
  statement: string;
  scope: string;
  required: boolean;
}

export interface Wording {
  statement: string;
  paths: string[];
  topics: string[];
}

export interface Turn {
  capture: number;
  role: string;
  text: string;
  images: { name: string; file: string; width: number; height: number; refused: string }[];
}

export interface LearningInFull extends Learning, Wording {
  seen: string;
  status: string;
  stops: string;
  note: string | null;
  missing: string[];
  conflicts: Learning[];
  supersedes: string[];
  supersededBy: string | null;
  source: { kind: string; time: string; host?: string; capture?: number; model?: string } | null;
  history: { what: string; time: string; by: string; statement: string }[];
  conversation?: Turn[];
}

export interface Mode {
  now: string;
  team: string;
  isOwn: boolean;
}

export interface Happening {
  kind: string;
  time: string;
  detail: string;
  learnings: string[];
  actor: string;
  host?: string;
  omitted?: number;
  action?: string;
  isGranted?: boolean;
  commit?: string;
  note?: string;
  call?: string;
  findings?: string[];
}

export interface Answers {
  version: string;
  overview: { name: string; branch: string | null; commit: string };
  drift: { findings: Finding[]; onlyStaged: number; unparsed: string[] };
  debt: { findings: Finding[]; advisory: number };
  "already-false": { findings: Finding[]; whyUnchecked: string };
  review: { base: string; changedFiles: number; requirements: Finding[][]; others: Finding[] };
  passages: {
    passages: { text: string }[];
    proposals: { text: string }[];
    excerpts: Excerpt[];
    uses: Excerpt[];
    passagesLeftOut: number;
    excerptsLeftOut: number;
  };
  specs: { specs: Spec[]; problems: string[] };
  requirement: {
    line: number;
    text: string;
    isWhole: boolean;
    scenarios: { name: string; steps: string[]; tests: string[]; isTagged: boolean }[];
    tests: string[];
    testCount: number;
  };
  suggestions: Suggestion[];
  wording: string;
  source: { grammar: string; source: string };
  map: {
    clusters: { name: string; files: number[] }[];
    files: string[];
    skipped: number;
    symbols: [
      file: number,
      name: string,
      kind: string,
      line: number,
      endLine: number,
      complexity: number,
      risk: number,
      coverage: number,
    ][];
    calls: number[][];
  };
  file: {
    grammar: string;
    source: string;
    learnings: Learning[];
    symbols: Record<
      string,
      {
        lines?: [number, number];
        requirements?: {
          spec: string;
          requirement: string;
          text: string;
          advisory: boolean;
          lenient: boolean;
        }[];
        adrs?: { path: string; label: string; title: string }[];
        decisions?: { id: string; title: string; status: string }[];
        tests?: string[];
        testCount?: number;
      }
    >;
  };
  search: { path: string; symbol: string }[];
  likely: { spec: string; requirement: string; text: string; isProposed: boolean }[];
  decisions: { waiting: Decision[]; approved: Decision[]; problems: string[] };
  decision: DecisionInFull;
  undecided: UndecidedChange[];
  "undecided-commits": { changes: UndecidedChange[]; commits: number };
  timeline: Moment[];
  adr: { title: string; text: string; level: number }[];
  governed: {
    targets: {
      target: string;
      symbol: string;
      isDeclared: boolean;
      files: string[];
      total: number;
    }[];
    specs: string[];
    isInForce: boolean;
  };
  learnings: {
    learnings: (Learning & { status: string; waits: boolean })[];
    modes?: { learning: Mode; guard: Mode };
    override?: { until: string; reason: string } | null;
    problems?: string[];
  };
  learning: LearningInFull;
  conflicts: Learning[];
  image: string;
  activity: {
    entries: Happening[];
    totals: Record<string, number>;
    counts: [time: string, kind: string, count: number][];
    commits: number;
    learnings: Record<string, string>;
    builtIn: Record<string, string>;
  };
  telemetry: {
    events: number;
    leaseEvents: number;
    unreadable: number;
    points: { time: number; event: string; load: number; density: number }[];
    latency: Record<string, { calls: number; errors: number; p50Ms: number; p95Ms: number }>;
    lease: { events: Record<string, number>; triggers: Record<string, number> };
    obstinacy: { meanCallsWhileStale: number | null };
    recovery: { meanSecondsToOrient: number | null; meanSecondsFresh: number | null };
  };
}

export interface Answer<Value> {
  value?: Value;
  error?: string;
  conflicts?: Learning[];
}
