// What each page shows, in sentences for the copilot. They hold names, counts and codes, and never a cell.

import type { PageState } from '../../copilot/view';
import { BEYOND_ERASURE } from '../../engine/model/erasure';
import { namesOf } from '../../engine/model/ontology';
import { PREPARER_KINDS } from '../../engine/model/preparer';
import { isRefusal } from '../../engine/model/refusal';
import { STATUSES, statusWord } from '../../engine/model/status';
import { counted, formatCount, listed, quoted } from '../../engine/model/wording';
import { listMembers } from '../access/members';
import type { Scope } from '../access/scope';
import { getLoad, listLoads } from '../loads/browse-loads';
import { graphOverview } from '../loads/explore';
import { countByStatus } from '../mappings/browse-mappings';
import { getOntology } from '../ontology/read-ontology';
import { listDestinations } from '../outputs/destinations';
import { listPreparers } from '../records/preparers';
import { getRecords } from '../records/records';
import { getRules } from '../rules/browse-rules';
import { getSource, sourceNames } from '../sources/browse-sources';
import { getVault } from '../vault/browse-vault';

type Describe = (scope: Scope, state: PageState) => Promise<string[]>;

const counts = (byName: Record<string, number>): string =>
  listed(
    Object.entries(byName).map(([name, count]) => `${formatCount(count)} ${name}`),
    20,
  ) || 'none';

const mappings: Describe = async (scope) => {
  const byStatus = await countByStatus(scope);
  const parts = STATUSES.flatMap((status) =>
    byStatus[status] ? [`${formatCount(byStatus[status])} ${statusWord(status)}`] : [],
  );
  return [parts.length ? `Mappings: ${listed(parts)}.` : 'There are no mappings yet.'];
};

const DESCRIBE: Record<PageState['page'], Describe> = {
  home: mappings,
  mappings,
  editor: async (_, { draft }) => [draft?.saved ? 'It is a saved mapping.' : 'The mapping is new, and not saved yet.'],
  async rules(scope) {
    const { verdicts } = await getRules(scope);
    return [
      `It has ${counted(verdicts.length, 'rule')}, ${verdicts.filter(({ status }) => status !== 'valid').length} of which need attention.`,
    ];
  },
  async preparers(scope) {
    const all = await listPreparers(scope);
    return PREPARER_KINDS.map(
      (kind) =>
        `The ${kind}s are: ${
          listed(
            all.filter((one) => one.kind === kind).map(({ name }) => quoted(name)),
            20,
          ) || 'none'
        }.`,
    );
  },
  async records(scope, { subject = '' }) {
    const { file, locked } = await getRecords(scope, subject, 'locked', 1);
    const { name, table, validation } = file;
    return [
      `${name} has ${counted(table.rowCount, 'record')}, ${formatCount(locked)} of them locked.`,
      validation ? `Validation found errors in ${formatCount(validation.records)}.` : 'It has not been validated.',
    ];
  },
  async sources(scope) {
    const names = (await sourceNames(scope)).map(({ name }) => quoted(name));
    return [names.length ? `The sources are ${listed(names, 20)}.` : 'There are no sources yet.'];
  },
  async source(scope, { subject = '' }) {
    const { name, files, mappings: readers, drift } = await getSource(scope, subject);
    const readBy = listed(readers.map((mapping) => quoted(mapping.name))) || 'no mapping';
    return [
      `${quoted(name)} has ${counted(files.length, 'file')} and is read by ${readBy}.`,
      ...(drift ? [`The columns changed in ${drift.file}.`, ...drift.changes] : []),
    ];
  },
  async ontology(scope, { ontologyDraft }) {
    const { entities, relationships } = ontologyDraft ?? (await getOntology(scope)).ontology;
    return [
      `It has ${counted(entities.length, 'entity', 'entities')} and ${counted(relationships.length, 'relationship')}.`,
    ];
  },
  async loads(scope, { subject }) {
    const id = subject ?? (await listLoads(scope, 1)).rows[0]?.id;
    if (!id) return ['Nothing has been loaded yet.'];
    const { state, failure, report, version, sameAs } = await getLoad(scope, id, { page: 1 });
    const which = subject ? 'This load' : 'The last load';
    if (sameAs) return [`${which} found nothing new since version ${sameAs.number}.`];
    if (!report)
      return [`${which} is ${state}.`, ...(failure?.kind && failure.kind !== 'bad_cell' ? [failure.message] : [])];
    const causes = report.causes
      .slice(0, 10)
      .map(
        ({ mapping, code, count, message }) =>
          `${counted(count, 'reject')} (${code}) in ${quoted(mapping)}: ${message}`,
      );
    return [
      `${which} gave these nodes: ${counts(report.nodes)}; and these relationships: ${counts(report.edges)}.`,
      ...(version?.state === 'held' ? ['It waits for an administrator’s approval.', ...version.holds] : []),
      ...(causes.length ? causes : ['Nothing was rejected.']),
    ];
  },
  async explore(scope) {
    const graph = await graphOverview(scope);
    return [
      graph
        ? `Version ${graph.version} has these nodes: ${counts(graph.nodes)}; and these relationships: ${counts(graph.edges)}.`
        : 'Nothing has been loaded yet.',
    ];
  },
  async vault(scope) {
    const { tables } = await getVault(scope);
    return [tables.length ? `The vault has ${listed(namesOf(tables), 30)}.` : 'No mapping feeds the vault yet.'];
  },
  async outputs(scope) {
    const destinations = (await listDestinations(scope)).map(
      ({ name, version, lastPush }) =>
        `${quoted(name)} has ${version ? `version ${version}` : 'nothing yet'}.${lastPush?.outcome?.holds.length ? ' Its last push is held.' : ''}${lastPush?.failure ? ' Its last push failed.' : ''}`,
    );
    return destinations.length ? destinations : ['There are no destinations yet.'];
  },
  members: async (scope) => [
    `The workspace has ${counted((await listMembers(scope)).length, 'member')}. Each has none, read or write access to the ontology, data sources and data.`,
  ],
  audit: async () => ['It lists who changed or confirmed what, when, and from which card.'],
  erasure: async () => [
    'An administrator erases one subject’s rows here, from files, versions, samples and chats.',
    BEYOND_ERASURE,
  ],
  account: async () => ['A token for the API can save. An assistant’s token can only read and propose cards.'],
  settings: async () => [
    'An administrator chooses the language model here, and whether sample values may be sent to it. The workspace can be exported and imported as a project folder.',
  ],
};

/** It goes through the pages' own services, so it tells nothing that the person may not see. */
export const describeScreen: Describe = (scope, state) =>
  DESCRIBE[state.page](scope, state).catch((error) => (isRefusal(error) ? [] : Promise.reject(error)));
