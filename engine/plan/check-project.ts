import { checkAmong, checkMapping } from '../model/check-mapping';
import { checkOntology } from '../model/check-ontology';
import { checkRules, ruleContextOf } from '../model/check-rules';
import { repeatedAt } from '../model/collections';
import { errorAt, type Issue, warningAt } from '../model/issue';
import { bindsOthers } from '../model/lookups';
import { isEnabled, type Mapping } from '../model/mapping';
import { named, namesOf } from '../model/ontology';
import type { Project } from '../model/project';
import { didYouMean, quoted } from '../model/wording';
import { feedsOfMapping, missingColumns } from './feeds';

export interface ProjectIssue extends Issue {
  /** Null for an issue with the ontology or a rule. */
  mapping: string | null;
}

function checkSource(mapping: Mapping, project: Project): Issue[] {
  const { sources } = project;
  const source = named(sources, mapping.source);
  if (!source) {
    const hint = didYouMean(mapping.source, namesOf(sources));
    return [errorAt('source', 'unknown_source', `There is no source ${quoted(mapping.source)}.${hint}`)];
  }
  if (source.files.length === 0)
    return [warningAt('source', 'no_files', `The source ${quoted(source.name)} has no files.`)];
  return feedsOfMapping(mapping, project)
    .flatMap(missingColumns)
    .map(({ path, message }) => errorAt(path, 'missing_column', message));
}

export const checkTenant = ({ tenantColumn }: Mapping, { tenantCode }: Project): Issue[] =>
  tenantColumn !== undefined && !tenantCode
    ? [
        errorAt(
          'tenantColumn',
          'no_tenant_code',
          'The mapping has a tenant column, but no tenant code is set (in Settings, or in project.json).',
        ),
      ]
    : [];

/** All that can be known to stop a load without reading a cell. A disabled mapping stops nothing. */
export function checkProject(project: Project): ProjectIssue[] {
  const { ontology, mappings } = project;
  const ontologyIssues = checkOntology(ontology).map((issue) => ({ mapping: null, ...issue }));
  if (ontologyIssues.length) return ontologyIssues;
  const repeated = new Set(repeatedAt(namesOf(mappings)));
  const shared = mappings.filter(bindsOthers);
  const ruleIssues = checkRules(project.rules ?? [], ruleContextOf(ontology, mappings)).map((issue) => ({
    mapping: null,
    ...issue,
  }));
  const mappingIssues = mappings.flatMap((mapping, index): ProjectIssue[] =>
    [
      ...(repeated.has(index)
        ? [errorAt('name', 'name_in_use', `Another mapping is named ${quoted(mapping.name)}.`)]
        : []),
      ...checkMapping(mapping, ontology),
      ...checkAmong(
        mapping,
        ontology,
        shared.filter((other) => other !== mapping),
      ),
      ...checkSource(mapping, project),
      ...checkTenant(mapping, project),
    ].map((issue) => ({ mapping: mapping.name, ...issue, severity: isEnabled(mapping) ? issue.severity : 'warning' })),
  );
  return [...mappingIssues, ...ruleIssues];
}

export const describeIssue = ({ mapping, path, message }: ProjectIssue): string =>
  path.startsWith('rules.') ? message : `${mapping === null ? 'Ontology' : `Mapping ${quoted(mapping)}`}: ${message}`;
