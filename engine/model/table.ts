import type { Layout, LayoutSettings } from './layout';
import type { Column, ColumnType } from './mapping';
import { findColumn } from './names';
import { namesOf, type PropertyType } from './ontology';

export interface TableColumn {
  header: string;
  name: string;
}

export interface StagedColumn extends TableColumn {
  /** The header in the file, if a prefix or path was dropped from it. */
  fullHeader?: string;
  /** Whether any cell has white space around it. Trimming is dear, so other columns skip it. */
  padded: boolean;
  /** Whether any cell is `NULL` or `\N`. */
  hasNullWords: boolean;
  /** Some cells are a spreadsheet's errors, such as `#REF!`. */
  hasErrors?: boolean;
  /** Some cells were numbers rather than text, and so have a decimal point whatever the source's other cells have. */
  hasTypedFractions?: boolean;
}

/** A file parsed into a Parquet table of text, with a row for each spreadsheet row under the header. */
export interface StagedTable {
  id: string;
  layout: Layout;
  /** What was said of the layout, rather than detected. */
  stated?: LayoutSettings;
  columns: StagedColumn[];
  rowCount: number;
  rejectedRows: number;
  /** The last row that belongs to the table; any below it are notes. */
  lastRow: number;
  /** Whether empty, repeated-header or malformed rows lie among the records. */
  hasGaps: boolean;
  warnings: string[];
  /** An importer or transformer made it. It then says itself which rows are records, and has a `failure` column. */
  isPrepared?: boolean;
}

export interface ColumnSummary extends TableColumn {
  type: ColumnType;
  samples: string[];
}

export interface ColumnProfile extends ColumnSummary {
  /** The narrowest property type that reads the sampled cells. */
  valueType: PropertyType;
  /** Counted among the sampled rows. */
  filled: number;
  distinct: number;
}

export interface TableProfile {
  rowCount: number;
  sampledRows: number;
  columns: ColumnProfile[];
}

/** Facts about whole columns that decide keys and references. Dearer than a profile, so asked for by name. */
export interface KeyFacts {
  /** Distinct combinations of the columns in which the first is filled, as a share of all records. */
  uniqueness(columns: string[]): Promise<number>;
  /** The share of a column's values that another column also holds. */
  overlap(column: string, within: string): Promise<number>;
  /** Each column's commonest cells among the sampled rows, by the column's name. */
  commonValues(): Promise<Map<string, string[]>>;
  /** The share of the records whose `columns` another file has in its `theirs`. */
  foundIn(columns: string[], other: KeyFacts, theirs: string[]): Promise<number>;
}

/** The file's column that a mapping's column stands for. */
export const fileColumnFor = <T extends TableColumn>(columns: readonly T[], column: Column): T | undefined =>
  [column.name, ...(column.formerNames ?? [])].map((name) => findColumn(columns, name)).find(Boolean);

export const asMappingColumn = ({ name, header, type, samples }: ColumnSummary): Column => ({
  name,
  displayName: header.trim() || name,
  type,
  samples,
});

export const haveSameColumns = (a: readonly TableColumn[], b: readonly TableColumn[]): boolean =>
  a.length === b.length && namesOf(a).sort().join('\0') === namesOf(b).sort().join('\0');

export const RECORD_FILTERS = ['all', 'errors', 'locked'] as const;
export type RecordFilter = (typeof RECORD_FILTERS)[number];

/** The records of a file that a destination has received, and locked. */
export interface ReceivedRows {
  /** Has `row`. */
  tableId: string;
  count: number;
}

export interface Locks {
  /** Locked by hand. */
  lockedRows: readonly number[];
  received?: ReceivedRows;
}
