// An object's fields as a table's columns and cells.

import { columnNames } from '../model/names';
import type { TableColumn } from '../model/table';
import { SPACES } from '../sql/cell';

export const namedFields = (keys: readonly string[], keepNames?: boolean): TableColumn[] =>
  columnNames(keys, keepNames).map((name, index) => ({ name, header: keys[index] as string }));

const PADDING = new RegExp(`^[${SPACES.join('')}]+|(?<![${SPACES.join('')}])[${SPACES.join('')}]+$`, 'g');

/** Trimmed as a cell is, and with what is nested as JSON. */
export const fieldText = (value: unknown): string =>
  (typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value)).replace(PADDING, '').toWellFormed();

/** A string or else a number, each as a group. Parsers round numbers, so they are quoted to keep their digits. */
export const JSON_TOKEN = String.raw`("(?:[^"\\]|\\.)*")|(-?\d[\d.eE+-]*)`;
