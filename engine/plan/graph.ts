import { type Entity, mustFind, named } from '../model/ontology';
import type { Table } from '../sql/step';
import type { Cast } from './cast';
import { type EdgePlan, planEdges } from './edges';
import { type EventPlan, planEvents } from './events';
import type { Hit } from './gather';
import type { LifeEvents } from './life-events';
import { type NodePlan, type Outcome, planNodes } from './nodes';

export interface GraphPlan {
  nodes: NodePlan[];
  edges: EdgePlan[];
  events: EventPlan[];
  hits: Hit[];
}

/** Events first, since they start and end lives; then nodes, since their lives bound the edges. */
export function planGraph(
  cast: Cast,
  misses: ReadonlyMap<Entity, Table | undefined>,
  outcome: Outcome,
  isPartial = false,
): GraphPlan {
  const { entities, relationships, events: eventTypes } = cast.ontology;
  const events = eventTypes.map((event) => {
    const subject = mustFind(entities, event.subject);
    return planEvents(event, cast, [misses.get(subject) ?? [], cast.erased.get(subject) ?? []].flat());
  });
  const lifeEventsOf = (entity: Entity): LifeEvents[] =>
    eventTypes.flatMap(({ subject, kind = 'regular' }, index) => {
      const gathered = events[index]?.gathered;
      return gathered && subject === entity.name && kind !== 'regular'
        ? [{ gathered, isConception: kind === 'conception' }]
        : [];
    });
  const nodes = outcome.published.entities
    .map(({ name }) => mustFind(entities, name))
    .map((entity) => planNodes(entity, cast, lifeEventsOf(entity), outcome));
  const edges = relationships.map((relationship) =>
    planEdges(relationship, cast, {
      lifetimesOf: (entity) => named(nodes, entity.name)?.lifetimes,
      missesOf: (entity) => misses.get(entity),
      isPartial,
    }),
  );
  return { nodes, edges, events, hits: [...nodes, ...edges, ...events].flatMap(({ hits }) => hits) };
}
