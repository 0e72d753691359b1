// An object's fields as a table's columns and cells.
import { columnNames } from '../model/names';
import type { TableColumn } from '../model/table';

export const namedFields = (keys: readonly string[], keepNames?: boolean): TableColumn[] =>
  columnNames(keys, keepNames).map((name, index) => ({ name, header: keys[index] as string }));

/** Trimmed, and with what is nested as JSON. */
export const fieldText = (value: unknown): string =>
  (typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value)).trim().toWellFormed();
