// Places the shapes that nobody has placed: boxes in ranks along their links, and each field beside the row that it feeds.
import dagre from '@dagrejs/dagre';
import type { Point, Positions } from '~/engine/model/positions';
import { type Box, HEAD_HEIGHT, ROW_HEIGHT, type Shapes, sizeOf } from './shapes';

export const FIELD_REACH = 195;
const GAP = 28;

export interface Place extends Point {
  /** The box that the point is measured from, and that takes the field along. */
  beside?: string;
}

type Area = Point & ReturnType<typeof sizeOf>;

const overlap = (a: Area, b: Area): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** A relation between two boxes that have been placed goes halfway, or as far below that as it must. */
function withRelationsPlaced({ boxes, wires }: Shapes, given: Positions): Positions {
  const positions = { ...given };
  for (const box of boxes.filter(({ id, kind }) => kind === 'link' && !given[id])) {
    const [from, to] = wires
      .filter((wire) => wire.kind === 'link' && [wire.from, wire.to].includes(box.id))
      .map((wire) => given[wire.from === box.id ? wire.to : wire.from]);
    if (!from || !to) continue;
    const taken = boxes.flatMap((other) =>
      positions[other.id] ? { ...(positions[other.id] as Point), ...sizeOf(other) } : [],
    );
    const area = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2, ...sizeOf(box) };
    while (taken.some((other) => overlap(other, { ...area, y: area.y - GAP, height: area.height + GAP })))
      area.y += GAP;
    positions[box.id] = { x: area.x, y: area.y };
  }
  return positions;
}

function placeFields({ boxes, wires }: Shapes, positions: Positions): Map<string, Place> {
  const places = new Map<string, Place>();
  const feeding = Map.groupBy(wires, ({ to, row }) => `${to}\0${row}`);
  for (const { id, rows } of boxes) {
    let free = 0;
    for (const [index, { name }] of rows.entries()) {
      for (const { from } of feeding.get(`${id}\0${name}`) ?? []) {
        if (places.has(from) || positions[from]) continue;
        const slot = Math.max(free, index);
        places.set(from, { beside: id, x: -FIELD_REACH, y: HEAD_HEIGHT + slot * ROW_HEIGHT + 3 });
        free = slot + 1;
      }
    }
  }
  return places;
}

/** Where the room `isNarrow`, boxes with fields are ranked downwards. */
export function layOut(shapes: Shapes, given: Positions, isNarrow = false): Map<string, Place> {
  const positions = withRelationsPlaced(shapes, given);
  const places = placeFields(shapes, positions);
  const followers = Map.groupBy(places.values(), ({ beside }) => beside);
  const marginOf = ({ id }: Box): number => (followers.has(id) ? FIELD_REACH : 0);
  const heightOf = (box: Box): number =>
    Math.max(sizeOf(box).height, (followers.get(box.id)?.at(-1)?.y ?? 0) + ROW_HEIGHT);
  const free = shapes.boxes.filter(({ id }) => !places.has(id) && !positions[id]);
  const pinned = shapes.boxes.flatMap((box) => (positions[box.id] ? { box, at: positions[box.id] as Point } : []));
  for (const { box, at } of pinned) places.set(box.id, at);

  const graph = new dagre.graphlib.Graph().setDefaultEdgeLabel(() => ({}));
  graph.setGraph({
    rankdir: isNarrow && followers.size ? 'TB' : 'LR',
    nodesep: free.every(({ kind }) => kind === 'chip') ? 10 : GAP,
    ranksep: followers.size ? 44 : 150,
  });
  // By number, since a graph keeps its nodes in a plain object.
  const numbers = new Map(free.map(({ id }, index) => [id, `${index}`]));
  for (const [index, box] of free.entries())
    graph.setNode(`${index}`, { width: sizeOf(box).width + marginOf(box), height: heightOf(box) });
  for (const { kind, from, to } of shapes.wires) {
    const [start, end] = [numbers.get(from), numbers.get(to)];
    if (kind === 'link' && start && end && start !== end) graph.setEdge(start, end);
  }
  dagre.layout(graph);

  // What is new goes under what has been arranged.
  const left = pinned.length ? Math.min(...pinned.map(({ box, at }) => at.x - marginOf(box))) : 0;
  const top = pinned.length ? Math.max(...pinned.map(({ box, at }) => at.y + heightOf(box))) + GAP : 0;
  for (const [index, box] of free.entries()) {
    const { x = 0, y = 0, width, height } = graph.node(`${index}`);
    places.set(box.id, { x: left + x - width / 2 + marginOf(box), y: top + y - height / 2 });
  }
  return places;
}

function areaOf(box: Box, places: Map<string, Place>): Area {
  const { x = 0, y = 0, beside = '' } = places.get(box.id) ?? {};
  const origin = places.get(beside) ?? { x: 0, y: 0 };
  return { x: origin.x + x, y: origin.y + y, ...sizeOf(box) };
}

/** A level stretch that takes a wire past the boxes between its ends. */
export interface Detour {
  left: number;
  right: number;
  y: number;
}

/** By wire, for the links that would run behind a box. */
export function detoursIn({ boxes, wires }: Shapes, places: Map<string, Place>): Map<string, Detour> {
  const areas = new Map(boxes.filter(({ kind }) => kind !== 'field').map((box) => [box.id, areaOf(box, places)]));
  const detours = new Map<string, Detour>();
  for (const { id, kind, ...ends } of wires) {
    const [from, to] = [areas.get(ends.from), areas.get(ends.to)];
    if (kind !== 'link' || !from || !to) continue;
    const between = [...areas.values()].filter(({ x, width }) => x > from.x + from.width && x + width < to.x);
    const wanted = (from.y + to.y + HEAD_HEIGHT) / 2;
    const isFree = (level: number): boolean =>
      between.every(({ y, height }) => level <= y - GAP / 2 || level >= y + height + GAP / 2);
    if (isFree(wanted)) continue;
    const [y = wanted] = between
      .flatMap((area) => [area.y - GAP * 0.8, area.y + area.height + GAP * 0.8])
      .filter(isFree)
      .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
    detours.set(id, {
      left: Math.min(...between.map(({ x }) => x)),
      right: Math.max(...between.map(({ x, width }) => x + width)),
      y,
    });
  }
  return detours;
}

export function boundsOf({ boxes }: Shapes, places: Map<string, Place>): Area {
  const areas = boxes.map((box) => areaOf(box, places));
  const [x, y] = [Math.min(...areas.map((area) => area.x)), Math.min(...areas.map((area) => area.y))];
  return {
    x,
    y,
    width: Math.max(...areas.map((area) => area.x + area.width)) - x,
    height: Math.max(...areas.map((area) => area.y + area.height)) - y,
  };
}
