import { sum } from './collections';
import type { VaultSettings } from './vault';
import type { VaultKind } from './vault-tables';

/** One file as one mapping reads it. A graph table's `_feed` column indexes a list of these. */
export interface FeedLabel {
  mapping: string;
  source: string;
  file: string;
  snapshotTime: string;
  placementId?: string;
}

export interface TracedFeed extends FeedLabel {
  /** The file's column behind each property. */
  columns: Record<string, string>;
}

export const TABLE_KINDS = ['nodes', 'edges', 'events'] as const;
export type TableKind = (typeof TABLE_KINDS)[number];

export interface GraphTable {
  /** The entity, relationship or event. */
  name: string;
  tableId: string;
  feeds: TracedFeed[];
}

export interface VaultTable {
  name: string;
  kind: VaultKind;
  tableId: string;
  /** Before `load_dts` and `record_source`. All are text, but for an effectivity satellite's `present`. */
  columns: string[];
  /** Without the ghost records. */
  rows: number;
}

/** Each row is loaded, filtered out, overridden or rejected; with melting, once for each melted column. A loaded row may still have rejected cells. */
export interface FileAccount extends FeedLabel {
  rows: number;
  loaded: number;
  filtered: number;
  overridden: number;
  rejected: number;
  /** Entries in the list of rejects: whole rows and single cells. */
  rejects: number;
}

/** A snapshot with rows that could not be read, whose nodes it therefore ends. */
export interface DamagedSnapshot extends FeedLabel {
  /** Set when its subjects live by it. */
  entity?: string;
  unreadableRows: number;
  /** Its records' earliest and latest date. */
  first: string;
  last: string;
}

export interface LoadReport {
  nodes: Record<string, number>;
  edges: Record<string, number>;
  events: Record<string, number>;
  vault: Record<string, number>;
  rejects: number;
  rejectsByCode: Record<string, number>;
  files: FileAccount[];
  warnings: string[];
}

export const rejectsOf = ({ files }: LoadReport, mappingName: string): number =>
  sum(files.filter(({ mapping }) => mapping === mappingName).map(({ rejects }) => rejects));

/** A data version: a list of immutable tables, and what it took to make them. */
export interface Manifest {
  nodes: GraphTable[];
  edges: GraphTable[];
  events: GraphTable[];
  vault: VaultTable[];
  vaultSettings?: VaultSettings;
  /** Has each vault table's `name`, and its SQL as `text`. */
  vaultSqlId?: string;
  rejectsTableId: string;
  /** Has the `row`s that a mapping filtered out or rejected whole, and as `feed` their place in the report's `files`. */
  leftOutTableId: string;
  /** Every table that was stored on the way, from which the next load starts. */
  storedIds: string[];
  damagedSnapshots: DamagedSnapshot[];
  /** The entities whose snapshots mostly end each other. */
  churning: string[];
  report: LoadReport;
}

export type RejectCode =
  | 'malformed_row'
  | 'bad_value'
  | 'missing_key'
  | 'required'
  | 'unmatched'
  | 'ambiguous'
  | 'wrong_tenant'
  | 'unknown_attribute'
  | 'no_match'
  | 'transform_failed';

export interface Reject {
  mapping: string;
  file: string;
  row: number;
  column: string | null;
  value: string | null;
  code: RejectCode;
  message: string;
}

export interface Progress {
  done: number;
  total: number;
  step: string;
}

/** What a mapping would give, from a run that stores nothing. */
export interface Evidence {
  files: string[];
  /** Fewer than `totalRows` when the run was on a sample. */
  rows: number;
  totalRows: number;
  /** Records that the filter leaves out. */
  filtered: number;
  /** Records that take effect. */
  loaded: number;
  nodes: Record<string, number>;
  edges: Record<string, number>;
  events: Record<string, number>;
  vault: Record<string, number>;
  problems: { code: RejectCode; column: string | null; message: string; count: number; examples: string[] }[];
  warnings: string[];
}

/** What validating a file found: a table of rejects. */
export interface Validation {
  tableId: string;
  errors: number;
  records: number;
}
