/** One file as one mapping reads it. A graph table's `_feed` column indexes a list of these. */
export interface FeedLabel {
  mapping: string;
  source: string;
  file: string;
  snapshotTime: string;
}

export interface GraphTable {
  /** The entity or relationship. */
  name: string;
  tableId: string;
  feeds: FeedLabel[];
}

/** Each row is loaded, overridden or rejected. A loaded row may still have rejected cells. */
export interface FileAccount extends FeedLabel {
  rows: number;
  loaded: number;
  overridden: number;
  rejected: number;
  /** Entries in the list of rejects: whole rows and single cells. */
  rejects: number;
}

export interface LoadReport {
  nodes: Record<string, number>;
  edges: Record<string, number>;
  rejects: number;
  rejectsByCode: Record<string, number>;
  files: FileAccount[];
  warnings: string[];
}

/** A data version: a list of immutable tables, and what it took to make them. */
export interface Manifest {
  nodes: GraphTable[];
  edges: GraphTable[];
  rejectsTableId: string;
  report: LoadReport;
}

export type RejectCode = 'malformed_row' | 'bad_value' | 'missing_key' | 'required' | 'unmatched' | 'ambiguous';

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
  nodes: Record<string, number>;
  edges: Record<string, number>;
  problems: { code: RejectCode; column: string | null; message: string; count: number; examples: string[] }[];
  warnings: string[];
}
