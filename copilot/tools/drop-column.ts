import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import type { Mapping } from '../../engine/model/mapping';
import type { MappingEdit } from '../../engine/model/mapping-edit';
import { findColumn } from '../../engine/model/names';
import { namesOf } from '../../engine/model/ontology';
import { Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import { mappingCard } from '../cards/mapping-card';
import { defineTool, mappingName } from './define';
import { noColumn, spokenColumn, spokenOf } from './resolve';

interface Use {
  /** Undefined for a formula. */
  column?: string;
  /** The ways to name the property. */
  names: string[];
  unmap: MappingEdit;
}

const usesIn = ({ nodes, relations, events }: Mapping): Use[] => [
  ...nodes.flatMap(({ id, entity, properties }) =>
    Object.entries(properties).map(
      ([property, { column }]): Use => ({
        column,
        names: [`${id}.${property}`, `${entity}.${property}`, property],
        unmap: { op: 'unmap_property', node: id, property },
      }),
    ),
  ),
  ...relations.flatMap(({ properties, ...link }) =>
    Object.entries(properties).map(
      ([property, { column }]): Use => ({
        column,
        names: [`${link.relationship}.${property}`, property],
        unmap: { op: 'unmap_relation_property', ...link, property },
      }),
    ),
  ),
  ...events.flatMap(({ properties, ...happening }) =>
    Object.entries(properties).map(
      ([property, { column }]): Use => ({
        column,
        names: [`${happening.event}.${property}`, property],
        unmap: { op: 'unmap_event_property', ...happening, property },
      }),
    ),
  ),
];

export const unmapColumn = defineTool({
  description: 'Propose that a column no longer feeds any property. The column itself stays.',
  input: z.object({ column: z.string().describe('A column, or a property as Entity.property'), mapping: mappingName }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const change = await turn.change(input.mapping);
    const { columns } = change.mapping;
    const uses = usesIn(change.mapping);
    const property = spokenOf(uses, input.column, ({ names }) => names);
    const column = property && input.column.includes('.') ? undefined : spokenColumn(columns, input.column);
    if (!column && !property) throw noColumn(input.column, namesOf(columns));
    const dropped = uses.filter((use) =>
      column ? findColumn(columns, use.column ?? '') === column : use === property,
    );
    if (dropped.length === 0) throw new Refusal(`${quoted(input.column)} is not mapped to anything.`);
    const mapping = applyEdits(
      change.mapping,
      dropped.map(({ unmap }) => unmap),
    );
    return {
      summary: 'Here is that change.',
      cards: [await mappingCard(turn.view, `Unmap ${quoted(input.column)}`, { ...change, mapping })],
    };
  },
});

export const removeColumn = defineTool({
  description: 'Propose removing a column from the mapping, with whatever it feeds.',
  input: z.object({ column: z.string(), mapping: mappingName }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const change = await turn.change(input.mapping);
    const column = spokenColumn(change.mapping.columns, input.column);
    if (!column) throw noColumn(input.column, namesOf(change.mapping.columns));
    const mapping = applyEdits(change.mapping, [{ op: 'remove_column', column: column.name }]);
    const title = `Remove the column ${quoted(column.name)}`;
    return { summary: 'Here is that change.', cards: [await mappingCard(turn.view, title, { ...change, mapping })] };
  },
});
