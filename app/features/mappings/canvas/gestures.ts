// What a gesture on the canvas means, as the same edits that the form makes.
import { distinct, own } from '~/engine/model/collections';
import { mappedValues } from '~/engine/model/mapped-values';
import type { Mapping } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { findColumn } from '~/engine/model/names';
import { Refusal } from '~/engine/model/refusal';
import { quoted } from '~/engine/model/wording';
import { matchProperties } from '~/engine/suggest/match-properties';
import { meaningOf } from '~/engine/suggest/words';
import type { Shapes, Wire } from '../../diagram/shapes';
import { possibleLinks } from '../additions';
import type { StepProps } from '../step';
import { nameIn, type Part } from './parts';

/** A field that is dropped on a box as a whole goes to the property that it fits, or else to the key. */
function propertyFor(column: string, { owner, values, needs, title }: Part, { mapping }: StepProps): string {
  const field = { name: column, header: findColumn(mapping.columns, column)?.displayName ?? column };
  const open = owner?.properties.filter(({ name }) => !own(values, name)) ?? [];
  const found =
    matchProperties([field], open, meaningOf(owner?.name ?? '')).get(field)?.name ??
    needs.find((name) => !own(values, name));
  if (!found)
    throw new Refusal(
      `No free property of ${quoted(title)} fits ${quoted(field.header)}. Drop it on the one that you mean.`,
    );
  return found;
}

/** The edits that a new wire may mean. There are several where several relationships join its ends. */
export function editsForWire(
  from: string,
  target: Part | undefined,
  row: string | undefined,
  step: StepProps,
): MappingEdit[] {
  const column = nameIn(from, 'field');
  if (column !== undefined && target) return [target.editFor(row ?? propertyFor(column, target, step), { column })];
  const ends = [nameIn(from, 'node'), nameIn(target?.id ?? '', 'node')];
  if (!ends[0] || !target) return [];
  if (!ends[1]) throw new Refusal('A relation joins two entities. Draw to an entity’s box.');
  if (ends[0] === ends[1])
    throw new Refusal(`A relation joins two nodes. Add a second ${target.owner?.name ?? 'one'}, and draw to that.`);
  const between = possibleLinks(step).filter((link) => ends.includes(link.from) && ends.includes(link.to));
  const forwards = between.filter((link) => link.from === ends[0]);
  if (between.length === 0)
    throw new Refusal(`The ontology has no relationship left to join ${quoted(ends[0])} and ${quoted(ends[1])}.`);
  return (forwards.length ? forwards : between).map((link) => ({ op: 'add_relation', ...link }));
}

export const partOfWire = (parts: readonly Part[], { id, kind, to }: Wire): Part | undefined =>
  parts.find((part) => (kind === 'link' ? [part.id, `${part.id} from`, `${part.id} to`].includes(id) : part.id === to));

/** A field takes its wires with it, and a node its relations and events. */
export function editsForRemoval(removed: Shapes, all: Shapes, parts: readonly Part[]): MappingEdit[] {
  const ids = new Set(removed.boxes.map(({ id }) => id));
  const wires = distinct([
    ...removed.wires,
    ...all.wires.filter(({ kind, from, change }) => kind !== 'link' && change !== 'added' && ids.has(from)),
  ]);
  const gone = parts.filter(
    (part) => ids.has(part.id) || wires.some((wire) => wire.kind === 'link' && partOfWire([part], wire)),
  );
  const stays = (part: Part): boolean => !part.ends.some((end) => ids.has(end));
  const unmappings = parts
    .filter((part) => stays(part) && !gone.includes(part))
    .flatMap((part) =>
      distinct(
        wires.flatMap(({ to, row }) => (to === part.id && row !== undefined && own(part.values, row) ? row : [])),
      ).map((row) => part.editFor(row, null)),
    );
  return [...unmappings, ...gone.filter(stays).map(({ removal }) => removal)];
}

/** What had a formula before, and has none after. A formula is more work than a wire, so its loss is pointed out. */
export function formulasLost(before: Mapping, after: Mapping): string[] {
  const computed = (mapping: Mapping): string[] =>
    mappedValues(mapping).flatMap(({ value, target }) => (value.formula ? target : []));
  const kept = computed(after);
  return computed(before).filter((target) => !kept.includes(target));
}
