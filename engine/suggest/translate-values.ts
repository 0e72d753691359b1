import { usedColumns } from '../model/column-uses';
import { mappedValues } from '../model/mapped-values';
import type { Mapping } from '../model/mapping';
import { findColumn } from '../model/names';
import type { Ontology } from '../model/ontology';
import { fileColumnFor } from '../model/table';
import { formulaForValues, matchValues } from './match/enum-values';
import type { Suggested } from './suggest';

/** Where a newly mapped column spells an enum's values its own way, reads it through a formula. Gives `after` itself if none does. */
export function translateValues(
  before: Mapping,
  after: Mapping,
  ontology: Ontology,
  { suggestions }: Suggested,
): Mapping {
  const translated = structuredClone(after);
  const inUse = usedColumns(before).map((name) => findColumn(after.columns, name));
  const studied = suggestions.map(({ column }) => column);
  let isChanged = false;
  for (const { value, property, set } of mappedValues(translated, ontology)) {
    const column = findColumn(after.columns, value.column ?? '');
    if (property?.type !== 'enum' || !column || inUse.includes(column)) continue;
    const formula = formulaForValues(column.name, matchValues(fileColumnFor(studied, column)?.values ?? [], property));
    if (formula) set({ formula });
    isChanged ||= formula !== undefined;
  }
  return isChanged ? translated : after;
}
