// Shapes as React Flow's nodes and edges.
import { MarkerType } from '@xyflow/react';
import { sameDocument } from '~/engine/model/document';
import { type BoxNode, HEAD, handleOf } from './box-node';
import { detoursIn, type Place } from './layout';
import { type Box, type Change, type Shapes, sizeOf } from './shapes';
import type { WireEdge } from './wire-edge';

const KIND_NAMES: Record<Box['kind'], string> = {
  entity: '',
  chip: '',
  link: 'Relation ',
  event: 'Event ',
  field: 'Field ',
};

/** Keeps each unchanged one as it is, so that React Flow neither draws nor measures it again. */
export function reconciled<T extends { id: string }>(shown: readonly T[], wanted: readonly T[]): T[] {
  const byId = new Map(shown.map((element) => [element.id, element]));
  return wanted.map((element) => {
    const earlier = byId.get(element.id);
    const merged = { ...earlier, ...element };
    return earlier && sameDocument(earlier, merged) ? earlier : merged;
  });
}

/** What a card only proposes is there to be looked at. */
const untouchableIf = (change?: Change): { selectable: boolean } => ({ selectable: change !== 'added' });

export function nodesOf({ boxes }: Shapes, places: Map<string, Place>, takesValues: boolean): BoxNode[] {
  const nodes = boxes.map((box): BoxNode => {
    const { id, kind, title, subtitle, problem, change } = box;
    const { x = 0, y = 0, beside } = places.get(id) ?? {};
    return {
      id,
      type: 'box',
      data: { box, takesValues },
      position: { x, y },
      parentId: beside,
      ...untouchableIf(change),
      draggable: change === 'added' ? false : undefined,
      connectable: change === 'added' ? false : undefined,
      ...sizeOf(box),
      ariaLabel: [
        `${box.spokenKind ?? KIND_NAMES[kind]}${title}`,
        kind !== 'field' && subtitle,
        problem,
        change && `${change} by the card`,
      ]
        .filter(Boolean)
        .join(', '),
    };
  });
  // React Flow wants a parent before its children.
  return nodes.sort((a, b) => Number(a.parentId !== undefined) - Number(b.parentId !== undefined));
}

export function edgesOf(shapes: Shapes, places: Map<string, Place>): WireEdge[] {
  const { boxes, wires } = shapes;
  const detours = detoursIn(shapes, places);
  const titles = new Map(boxes.map(({ id, title }) => [id, title]));
  const passesFields = boxes.some(({ kind }) => kind === 'field');
  const lanes = new Map<string, number>();
  return wires.map((wire) => {
    const { id, kind, from, to, row, label, problem, change } = wire;
    const pair = JSON.stringify([from, to, row]);
    const lane = lanes.get(pair) ?? 0;
    lanes.set(pair, lane + 1);
    return {
      id,
      type: 'wire',
      data: { wire, lane, passesFields, detour: detours.get(id) },
      ...untouchableIf(change),
      source: from,
      sourceHandle: HEAD,
      target: to,
      targetHandle: row === undefined ? HEAD : handleOf(row),
      className: [`wire-${kind}`, change && `wire-${change}`, problem && 'wire-problem'].filter(Boolean).join(' '),
      markerEnd: kind === 'link' ? { type: MarkerType.ArrowClosed, width: 14, height: 14 } : undefined,
      ariaLabel: [
        `${titles.get(from)} ${label ?? 'to'} ${titles.get(to)}${row === undefined ? '' : `.${row}`}`,
        problem,
      ]
        .filter(Boolean)
        .join(', '),
    };
  });
}
