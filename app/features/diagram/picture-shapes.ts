import { distinct } from '~/engine/model/collections';
import type { Picture } from '~/engine/model/picture';
import type { Shapes } from './shapes';

export function shapesOfPicture({ nodes, edges }: Picture, emphasised?: string): Shapes {
  const entities = distinct(nodes.map(({ entity }) => entity));
  const wires = edges.map(({ relationship, from, to }) => ({
    id: `${from} ${encodeURIComponent(relationship)} ${to}`,
    kind: 'link' as const,
    from,
    to,
    label: relationship,
  }));
  return {
    boxes: nodes.map(({ id, entity, label }) => ({
      id,
      kind: 'chip',
      title: label,
      subtitle: entity,
      rows: [],
      tint: entities.indexOf(entity),
      isEmphasised: id === emphasised,
    })),
    wires: [...new Map(wires.map((wire) => [wire.id, wire])).values()],
  };
}
