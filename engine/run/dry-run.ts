import { distinct, sum } from '../model/collections';
import { errorsOf } from '../model/issue';
import { actionOf, isEnabled, type Mapping } from '../model/mapping';
import { named } from '../model/ontology';
import type { Project } from '../model/project';
import type { Evidence } from '../model/version';
import { checkProject } from '../plan/check-project';
import type { PlannedTable } from '../plan/publish';
import { sql } from '../sql/sql';
import { planProject, runPlan } from './load';
import type { Session } from './session';

const MOST_PROBLEMS = 20;

/** The other mappings, cut down to what the given one's references are looked up in. */
function lenders(mapping: Mapping, project: Project): Mapping[] {
  const references = mapping.nodes.filter((node) => actionOf(node) === 'match');
  const cutDown = project.mappings.filter(isEnabled).map((other) => ({
    ...other,
    relations: [],
    nodes: other.nodes.flatMap((node) => {
      const wanting = references.filter(({ entity }) => entity === node.entity);
      if (wanting.length === 0 || actionOf(node) === 'match') return [];
      const needed = [
        ...(named(project.ontology.entities, node.entity)?.key ?? []),
        ...wanting.map(({ match }) => match?.property),
      ];
      return [
        {
          ...node,
          properties: Object.fromEntries(Object.entries(node.properties).filter(([name]) => needed.includes(name))),
        },
      ];
    }),
  }));
  const useful = cutDown.filter(({ nodes }) => nodes.length > 0);
  const broken = new Set(errorsOf(checkProject({ ...project, mappings: useful })).map((issue) => issue.mapping));
  return useful.filter(({ name }) => !broken.has(name));
}

/**
 * Runs the plan that a load would, for one mapping that fits the ontology, over every row of its source.
 * `project.mappings` are the other mappings, whose nodes its references may find.
 */
export async function dryRun(session: Session, mapping: Mapping, project: Project): Promise<Evidence> {
  const plan = await planProject(session, { ...project, mappings: [mapping, ...lenders(mapping, project)] }, mapping);
  const fed = (tables: PlannedTable[]): PlannedTable[] => tables.filter(({ feeds }) => feeds.length > 0);
  const { report } = await runPlan(session, { ...plan, nodes: fed(plan.nodes), edges: fed(plan.edges) });
  const problems = await session.rows<Evidence['problems'][number]>(sql`
    SELECT code, "column", message, sum(count)::BIGINT AS count, coalesce(arg_min(left(value, 80), first_row, 3), []) AS examples
    FROM (SELECT code, "column", message, value, count(*) AS count, min("row") AS first_row FROM ${plan.rejects} GROUP BY ALL)
    GROUP BY ALL ORDER BY count DESC, "column" LIMIT ${MOST_PROBLEMS}`);
  return {
    files: distinct(report.files.map(({ file }) => file)),
    rows: sum(report.files.map(({ rows }) => rows)),
    nodes: report.nodes,
    edges: report.edges,
    problems,
    warnings: report.warnings,
  };
}
