import { checkMapping } from '~/engine/model/check-mapping';
import { distinct, own } from '~/engine/model/collections';
import { columnsIn } from '~/engine/model/column-uses';
import { errorsOf, type Issue } from '~/engine/model/issue';
import type { Mapping } from '~/engine/model/mapping';
import { findColumn } from '~/engine/model/names';
import { namesOf, type Ontology } from '~/engine/model/ontology';
import { counted } from '~/engine/model/wording';
import type { Box, Row, Shapes, Wire } from '../../diagram/shapes';
import { samplesOf } from '../column-select';
import { fieldId, type Part, partsOf } from './parts';

/** Of a wide entity's properties that are not mapped, only so many are drawn. Its form has them all. */
const MOST_UNMAPPED = 24;

function boxOf({ id, kind, title, subtitle, path, owner, values, needs }: Part, issues: readonly Issue[]): Box {
  const properties = new Map(owner?.properties.map((property) => [property.name, property]));
  const problems = new Map(issues.map((issue) => [issue.path, issue.message]));
  const spare = namesOf(owner?.properties ?? []).filter((name) => !own(values, name) && !needs.includes(name));
  const hidden = new Set(spare.slice(MOST_UNMAPPED));
  const rows = distinct([...properties.keys(), ...Object.keys(values)])
    .filter((name) => !hidden.has(name))
    .map((name): Row => {
      const value = own(values, name);
      return {
        name,
        note: [value?.formula !== undefined && 'ƒx', properties.get(name)?.type].filter(Boolean).join(' '),
        isKey: needs.includes(name),
        isFilled: value !== undefined,
        problem:
          problems.get(`${path}.properties.${name}`) ??
          (!value && needs.includes(name) ? 'It needs a field.' : undefined),
      };
    });
  const footer = hidden.size ? `${counted(hidden.size, 'more property', 'more properties')} in its form` : undefined;
  return { id, kind, title, subtitle, rows, footer, problem: issues[0]?.message };
}

/** `loose` are the columns that are on the canvas though nothing reads them. */
export function shapesOfMapping(mapping: Mapping, ontology: Ontology, loose: readonly string[] = []): Shapes {
  const issues = Map.groupBy(errorsOf(checkMapping(mapping, ontology)), ({ path }) => path.split('.', 2).join('.'));
  const parts = partsOf(mapping, ontology);
  const ids = new Set(parts.map(({ id }) => id));
  const [boxes, wires]: [Box[], Wire[]] = [[], []];
  const fields = new Map(
    loose.flatMap((name) => findColumn(mapping.columns, name) ?? []).map((column) => [column.name, column]),
  );
  const missing = new Set<string>();
  for (const part of parts) {
    const box = boxOf(part, issues.get(part.path) ?? []);
    const [from, to] = part.ends.map((end) => (ids.has(end) ? end : undefined));
    // A relation needs a box only where it has properties to wire to.
    if (from && to && box.rows.length === 0) {
      wires.push({ id: part.id, kind: 'link', from, to, label: part.title, problem: box.problem });
      continue;
    }
    boxes.push(box);
    if (from) wires.push({ id: `${part.id} from`, kind: 'link', from, to: part.id });
    if (to) wires.push({ id: `${part.id} to`, kind: 'link', from: part.id, to });
    for (const [row, value] of Object.entries(part.values)) {
      for (const reference of distinct(columnsIn(value))) {
        const column = findColumn(mapping.columns, reference);
        const name = column?.name ?? reference;
        if (column) fields.set(name, column);
        else missing.add(name);
        const id = `${part.id} ${encodeURIComponent(JSON.stringify([row, reference]))}`;
        wires.push({
          id,
          kind: value.formula === undefined ? 'value' : 'formula',
          from: fieldId(name),
          to: part.id,
          row,
        });
      }
    }
  }
  const field = (name: string, more: Partial<Box>): Box => ({
    id: fieldId(name),
    kind: 'field',
    title: name,
    rows: [],
    ...more,
  });
  return {
    boxes: [
      ...boxes,
      ...[...fields].map(([name, column]) =>
        field(name, { title: column.displayName ?? name, subtitle: samplesOf(column) }),
      ),
      ...[...missing].map((name) => field(name, { problem: 'The mapping has no such column.' })),
    ],
    wires,
  };
}
