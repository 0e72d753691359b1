// All about one node. Each table is read on a connection of its own, so that one is planned while another is scanned.
import type { Window } from '../model/paging';
import type { Engine } from '../run/engine';
import { type GraphAt, type Neighbours, type NodeState, neighboursBy, nodeAt, type Side, sidesOf } from './graph';
import { edgeEntries, ownEntries, type TimelineEntry } from './node-timeline';

export interface NodePage {
  /** Undefined if there never was such a node. */
  node?: NodeState;
  neighbours: Neighbours[];
  /** Newest first. */
  timeline: TimelineEntry[];
}

const hasAny = ({ total }: Neighbours): boolean => total > 0;

/** A group for each relationship and direction that has any edges. */
export async function nodeNeighbours(
  engine: Engine,
  graph: GraphAt,
  entity: string,
  key: readonly string[],
  window: Window,
): Promise<Neighbours[]> {
  const read = (side: Side): Promise<Neighbours> =>
    engine.read((session) => neighboursBy(session, graph, side, key, window));
  return (await Promise.all(sidesOf(graph, entity).map(read))).filter(hasAny);
}

/** `windowFor` pages each group of neighbours, and `limit` cuts the timeline. */
export async function nodePage(
  engine: Engine,
  graph: GraphAt,
  entity: string,
  key: readonly string[],
  { windowFor, limit }: { windowFor(side: Side): Window; limit: number },
): Promise<NodePage> {
  const [own, ...sides] = await Promise.all([
    engine.read(async (session) => ({
      node: await nodeAt(session, graph, entity, key),
      entries: await ownEntries(session, graph, entity, key, limit),
    })),
    ...sidesOf(graph, entity).map((side) =>
      engine.read(async (session) => ({
        group: await neighboursBy(session, graph, side, key, windowFor(side)),
        entries: side.direction === 'out' ? await edgeEntries(session, graph, side.relationship, key, limit) : [],
      })),
    ),
  ]);
  const entries = [own, ...sides].flatMap((part) => part.entries);
  return {
    node: own.node,
    neighbours: sides.map(({ group }) => group).filter(hasAny),
    timeline: entries.sort((a, b) => Date.parse(b.at) - Date.parse(a.at)).slice(0, limit),
  };
}
