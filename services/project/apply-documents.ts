// Makes a workspace's documents those of a project folder. Each step gives what it changed, in sentences.
import type { ProjectFolder } from '../../engine/folder/read-project';
import { diffMappings } from '../../engine/model/diff-mapping';
import { diffOntologies } from '../../engine/model/diff-ontology';
import { diffRules } from '../../engine/model/diff-rules';
import { refuseIssues, sameDocument } from '../../engine/model/document';
import { errorsOf } from '../../engine/model/issue';
import { bindsOthers } from '../../engine/model/lookups';
import { emptyMapping, type Mapping, withoutSamples } from '../../engine/model/mapping';
import { named } from '../../engine/model/ontology';
import { withIds } from '../../engine/model/ontology-ids';
import { prepareSave } from '../../engine/model/prepare-save';
import { statusWord } from '../../engine/model/status';
import { capitalised, quoted } from '../../engine/model/wording';
import type { Actor } from '../access/scope';
import { orMissing } from '../access/scope';
import { removeMapping } from '../mappings/mapping-actions';
import { writeRevision } from '../mappings/mapping-revisions';
import { currentOntology } from '../ontology/read-ontology';
import { consequencesIn, storeOntology } from '../ontology/save-ontology';
import { checkImporter, savedPreparers } from '../records/preparers';
import { storeRules } from '../rules/save-rules';
import { currentRules, rulesIn } from '../rules/stored-rules';
import type { Db } from '../runtime/runtime';
import { readSources } from '../sources/read-sources';

export interface Change {
  subject: string;
  action: 'add' | 'change' | 'delete';
  details: string[];
}

export type Step = (tx: Db, actor: Actor, folder: ProjectFolder) => Promise<Change[]>;

export const applySettings: Step = async (tx, { workspaceId: id }, { project: { tenantCode = null, vault = {} } }) => {
  const before = await tx.workspace.findUniqueOrThrow({ where: { id } });
  const details = [
    ...(before.tenantCode === tenantCode
      ? []
      : [tenantCode ? `Set the tenant code to ${quoted(tenantCode)}.` : 'Clear the tenant code.']),
    ...(sameDocument(JSON.parse(before.vaultSettings), vault)
      ? []
      : [`Set the vault’s settings to ${JSON.stringify(vault)}.`]),
  ];
  await tx.workspace.update({ where: { id }, data: { tenantCode, vaultSettings: JSON.stringify(vault) } });
  return details.length ? [{ subject: 'Settings', action: 'change', details }] : [];
};

export const applyOntology: Step = async (tx, actor, { project }) => {
  const saved = await currentOntology(tx, actor.workspaceId);
  const ontology = withIds(project.ontology, saved.ontology);
  if (sameDocument(ontology, saved.ontology)) return [];
  const consequences = await consequencesIn(tx, actor.workspaceId, saved, ontology);
  await storeOntology(tx, actor, saved, ontology, consequences);
  const details = diffOntologies(saved.ontology, ontology).map(({ text }) => text);
  const touched = consequences.map(
    ({ name, status }) => `The mapping ${quoted(name)} becomes ${statusWord(status)}, unless it is changed below.`,
  );
  return [
    {
      subject: 'Ontology',
      action: 'change',
      details: [...(details.length ? details : ['Take the folder’s order and ids.']), ...touched],
    },
  ];
};

export const applyPreparers: Step = async (tx, { workspaceId }, { preparers, project }) => {
  const [saved, { ontology }] = [await savedPreparers(tx, workspaceId), await currentOntology(tx, workspaceId)];
  const changes: Change[] = [];
  const subjectOf = ({ kind, name }: (typeof preparers)[number]): string => `${capitalised(kind)} ${quoted(name)}`;
  for (const preparer of preparers) {
    const { kind, name, description, text } = preparer;
    const before = saved.find((one) => subjectOf(one) === subjectOf(preparer));
    const reader = project.mappings.find(
      ({ source, nodes }) => nodes.length && named(project.sources, source)?.settings.importer === name,
    );
    const entity = kind === 'importer' ? (preparer.entity ?? before?.entity ?? reader?.nodes[0]?.entity) : undefined;
    const data = {
      description,
      text,
      entityId: entity === undefined ? null : checkImporter({ ...preparer, entity }, ontology),
    };
    const isSame = before?.text === text && before.description === description && before.entity === entity;
    if (before)
      await tx.preparer.update({
        where: { id: before.id },
        data: { ...data, revision: before.revision + Number(!isSame) },
      });
    else await tx.preparer.create({ data: { workspaceId, kind, name, revision: 1, ...data } });
    const [then, now] = [before?.text.split('\n') ?? [], text.split('\n')];
    const only = (lines: string[], others: string[], sign: string): string[] =>
      lines.filter((line) => line.trim() && !others.includes(line)).map((line) => `${sign} ${line}`);
    if (!isSame)
      changes.push({
        subject: subjectOf(preparer),
        action: before ? 'change' : 'add',
        details: [...only(then, now, '−'), ...only(now, then, '+')],
      });
  }
  for (const gone of saved.filter((one) => !preparers.map(subjectOf).includes(subjectOf(one)))) {
    await tx.preparer.delete({ where: { id: gone.id } });
    changes.push({
      subject: subjectOf(gone),
      action: 'delete',
      details: ['The files that it prepared stay as they are.'],
    });
  }
  return changes;
};

/** Each passes Save's own validation, beside the folder's other mappings. */
export const applyMappings: Step = async (tx, actor, { project: { mappings }, sources: inFolder }) => {
  const { workspaceId } = actor;
  const [saved, sources] = [await currentOntology(tx, workspaceId), await readSources(tx, { workspaceId })];
  const rows = (await tx.mapping.findMany({ where: { workspaceId }, orderBy: { name: 'asc' } })).map((row) => ({
    ...row,
    mapping: JSON.parse(row.document) as Mapping,
  }));
  const unclaimed = new Set(rows.filter(({ name }) => !named(mappings, name)));
  const changes: Change[] = [];
  const frozen = inFolder.flatMap(({ deleted }) => deleted.map(({ mapping }) => mapping));
  for (const given of mappings) {
    const subject = `Mapping ${quoted(given.name)}`;
    // Under a new name it is still the mapping of that source and subject; deleted, the old one would stay in the graph beside it.
    const row =
      named(rows, given.name) ??
      [...unclaimed].find(
        ({ mapping }) =>
          mapping.source === given.source &&
          mapping.type === given.type &&
          mapping.nodes[0]?.entity === given.nodes[0]?.entity,
      );
    if (row) unclaimed.delete(row);
    const source = orMissing(named(sources, given.source), 'source');
    const columns = given.columns.map((column) => ({
      ...column,
      samples: named(row?.mapping.columns ?? [], column.name)?.samples ?? column.samples,
    }));
    const { mapping, refusals, misfits, relaxed, cleanUps } = prepareSave(
      { ...given, columns },
      {
        ontology: saved.ontology,
        nameInUse: false,
        files: source.files.map(({ table }) => table),
        shared: mappings.filter((other) => other !== given && bindsOthers(other)),
      },
    );
    if (
      row &&
      [given, mapping].some((one) => sameDocument(withoutSamples(one), withoutSamples(row.mapping))) &&
      (row.status !== 'invalid' || errorsOf(misfits).length)
    )
      continue;
    refuseIssues(refusals.map((issue) => ({ ...issue, message: `${subject}: ${issue.message}` })));
    await writeRevision(tx, actor, row, mapping, {
      sourceId: source.id,
      status: errorsOf(misfits).length ? 'invalid' : 'valid',
      reviewedOn: saved.revision,
      ontologyRevision: saved.revision,
      note: 'Imported from a project folder',
    });
    changes.push({
      subject,
      action: row ? 'change' : 'add',
      details: [...diffMappings(row?.mapping ?? emptyMapping(), mapping), ...relaxed, ...cleanUps],
    });
  }
  for (const row of unclaimed) {
    await removeMapping(
      tx,
      row,
      saved,
      !frozen.some(({ name, source }) => name === row.name && source === row.mapping.source),
    );
    changes.push({
      subject: `Mapping ${quoted(row.name)}`,
      action: 'delete',
      details: ['Its history goes. What it has loaded stays in the graph.'],
    });
  }
  return changes;
};

export const applyRules: Step = async (tx, actor, { project: { rules = [] } }) => {
  const current = await currentRules(tx, actor.workspaceId);
  const saved = await storeRules(tx, actor, current, rules);
  return saved.revision === current.revision
    ? []
    : [{ subject: 'Rules', action: 'change', details: diffRules(rulesIn(current), saved.rules) }];
};
