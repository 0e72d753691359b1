// What one mapping needs of the others, to be run by itself.
import { checkAmong } from '../model/check-mapping';
import { refuseIssues } from '../model/document';
import { errorsOf } from '../model/issue';
import { isLookup, lookupsUsedBy } from '../model/lookups';
import { feedsGraph, findsOnly, isEnabled, type MappedNode, type Mapping } from '../model/mapping';
import { named, type Ontology } from '../model/ontology';
import type { Project } from '../model/project';
import { corrects } from '../model/roles';
import { checkProject, checkTenant } from '../plan/check-project';
import { type Expanded, expand } from '../plan/expand';
import { type Feed, feedsOf } from '../plan/feeds';

/** A mapping cut down to what the references are looked up in. Its subject stays, since it says which records count. */
function asLender(mapping: Mapping, references: readonly MappedNode[], { entities }: Ontology): Mapping[] {
  const wanting = (node: MappedNode): MappedNode[] => references.filter(({ entity }) => entity === node.entity);
  const lends = (node: MappedNode): boolean => wanting(node).length > 0 && !findsOnly(mapping, node);
  if (corrects(mapping)) return mapping.nodes.some((node) => wanting(node).length) ? [{ ...mapping }] : [];
  if (!mapping.nodes.some(lends)) return [];
  const nodes = mapping.nodes
    .filter((node, index) => index === 0 || lends(node))
    .map((node) => {
      const needed = [
        ...(named(entities, node.entity)?.key ?? []),
        ...[node, ...wanting(node)].map(({ match }) => match?.property),
      ];
      return {
        ...node,
        intermediate: undefined,
        properties: Object.fromEntries(Object.entries(node.properties).filter(([name]) => needed.includes(name))),
      };
    });
  return [{ ...mapping, nodes, relations: [], events: [] }];
}

export interface Alone {
  project: Expanded;
  /** The mapping as `project` has it. */
  only: Mapping;
  own: Feed[];
  /** Where its references, corrections and formulas look: its own and the other mappings' feeds, always whole. */
  lending: Feed[];
}

/** `project.mappings` are the other mappings. One that could not be loaded lends nothing. */
export function runningAlone(mapping: Mapping, project: Project): Alone {
  const references = mapping.nodes.filter((node) => findsOnly(mapping, node));
  const corrected = corrects(mapping) ? mapping.nodes.map(({ entity }) => entity) : [];
  const lend = (lender: Mapping): Mapping[] =>
    lender.nodes.some(({ entity }) => corrected.includes(entity))
      ? [{ ...lender }]
      : asLender(lender, references, project.ontology);
  const forGraph = (mappings: readonly Mapping[]): Mapping[] =>
    mappings.filter(feedsGraph).map((other) => ({ ...other, vault: undefined }));
  const enabled = forGraph(project.mappings.filter(isEnabled));
  const lenders = enabled.flatMap(lend);
  const wanted = [mapping, ...lenders].flatMap(lookupsUsedBy);
  const candidates = [
    ...lenders,
    ...enabled.filter(
      (other) => isLookup(other) && wanted.some((name) => [other.name, other.targetGroup].includes(name)),
    ),
  ];
  const broken = new Set(
    errorsOf(checkProject({ ...project, rules: [], mappings: candidates })).map((issue) => issue.mapping),
  );
  const lookups = candidates.filter((other) => isLookup(other) && !broken.has(other.name));
  const others = candidates.filter(
    (other) => !broken.has(other.name) && checkAmong(other, project.ontology, lookups).length === 0,
  );
  refuseIssues([...checkTenant(mapping, project), ...checkAmong(mapping, project.ontology, others)]);

  const own = { ...mapping, enabled: true };
  const expanded = expand({ ...project, rules: [], mappings: [own, ...forGraph([own]).flatMap(lend), ...others] });
  const [only, ...rest] = expanded.mappings as [Mapping];
  // A lookup is no part of the graph, but its keys are what it gives.
  const published = isLookup(mapping)
    ? { ...project.ontology, entities: expanded.ontology.entities }
    : project.ontology;
  return {
    project: { ...expanded, published },
    only,
    own: feedsOf({ ...expanded, mappings: [only] }),
    lending: feedsOf({ ...expanded, mappings: rest }),
  };
}
