import type { Column, Mapping } from '../model/mapping';
import { normaliseName } from '../model/names';
import { asMappingColumn, type ColumnSummary } from '../model/table';

export interface NewColumns {
  columns: Column[];
  skipped: { header: string; reason: string }[];
}

/** A column for each header that a mapping lacks. `keepNames` is for API records, whose keys stay as sent. */
export function newColumns(mapping: Mapping, found: readonly ColumnSummary[], keepNames = false): NewColumns {
  const existing = new Set(mapping.columns.flatMap(({ name, formerNames = [] }) => [name, ...formerNames]));
  const seen = new Set<string>();
  const result: NewColumns = { columns: [], skipped: [] };
  for (const column of found) {
    const { header } = column;
    const normalised = normaliseName(header);
    const name = keepNames ? header : normalised;
    const byHand = `it can be added by hand as ${column.name}`;
    const reason = !normalised
      ? `it has no letter or digit; ${byHand}`
      : seen.has(name)
        ? `an earlier header also gives ${name}; ${byHand}`
        : existing.has(name) && 'the mapping has it already';
    seen.add(name);
    if (reason) result.skipped.push({ header, reason });
    else result.columns.push({ ...asMappingColumn(column), name: keepNames ? name : column.name });
  }
  return result;
}
