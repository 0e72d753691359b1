// Cells that stand outside the store: in samples, chats, cards, and the messages of jobs and loads.
import type { Mentions } from '../../engine/erase/mentions';
import { distinct, memoised } from '../../engine/model/collections';
import { phraseOf, redact } from '../../engine/model/erasure';
import type { Mapping } from '../../engine/model/mapping';
import type { Manifest } from '../../engine/model/version';
import type { AuditedCard } from '../access/scope';
import type { JobFailure } from '../jobs/job';
import type { Db } from '../runtime/runtime';

export interface Trace {
  kind: 'samples' | 'messages' | 'cards' | 'notes';
  texts: string[];
  /** Stores it with these in place of `texts`. A sample that goes is undefined. */
  replace(texts: (string | undefined)[]): Promise<unknown>;
}

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

function samplesOf(document: string, store: (data: { document: string }) => Promise<unknown>): Trace {
  const mapping: Mapping = JSON.parse(document);
  return {
    kind: 'samples',
    texts: mapping.columns.flatMap(({ samples = [] }) => samples),
    replace(texts) {
      const columns = mapping.columns.map((column) => ({
        ...column,
        samples: column.samples?.filter(() => texts.shift() !== undefined),
      }));
      return store({ document: JSON.stringify({ ...mapping, columns }) });
    },
  };
}

export async function tracesIn(db: Db, workspaceId: string): Promise<Trace[]> {
  const where = { workspaceId };
  const prose = (kind: Trace['kind'], texts: string[], store: (texts: string[]) => Promise<unknown>): Trace => ({
    kind,
    texts,
    replace: (next) => store(next as string[]),
  });
  return [
    ...(await db.mapping.findMany({ where })).map(({ id, document }) =>
      samplesOf(document, (data) => db.mapping.update({ where: { id }, data })),
    ),
    ...(await db.mappingRevision.findMany({ where })).map(({ mappingId, revision, document }) =>
      samplesOf(document, (data) => db.mappingRevision.updateMany({ where: { mappingId, revision }, data })),
    ),
    ...(await db.mappingRun.findMany({ where })).map(({ mappingId, versionId, document }) =>
      samplesOf(document, (data) => db.mappingRun.updateMany({ where: { mappingId, versionId }, data })),
    ),
    ...(await db.retiredMapping.findMany({ where })).map(({ id, document }) =>
      samplesOf(document, (data) => db.retiredMapping.update({ where: { id }, data })),
    ),
    ...(await db.message.findMany({ where })).map(({ id, text }) =>
      prose('messages', [text], ([next]) => db.message.update({ where: { id }, data: { text: next } })),
    ),
    ...(await db.card.findMany({ where })).map(({ id, document }) =>
      prose('cards', stringsIn(JSON.parse(document)), () => db.card.delete({ where: { id } })),
    ),
    ...(await db.conversation.findMany({ where })).map(({ id, title }) =>
      prose('notes', [title], ([next]) => db.conversation.update({ where: { id }, data: { title: next } })),
    ),
    ...(await db.job.findMany({ where: { workspaceId, failure: { not: null } } })).map(({ id, failure }) => {
      const { message, kind, question }: JobFailure = JSON.parse(failure as string);
      return prose('notes', [message, ...(question?.examples ?? [])], ([next, ...examples]) =>
        db.job.update({
          where: { id },
          data: { failure: JSON.stringify({ message: next, kind, question: question && { ...question, examples } }) },
        }),
      );
    }),
    ...(await db.version.findMany({ where: { workspaceId, isCleanedUp: true } })).map(({ id, manifest }) => {
      const { report, ...rest }: Manifest = JSON.parse(manifest);
      return prose('notes', report.warnings, (warnings) =>
        db.version.update({
          where: { id },
          data: { manifest: JSON.stringify({ ...rest, report: { ...report, warnings } }) },
        }),
      );
    }),
    ...(await db.auditEntry.findMany({ where: { workspaceId, cards: { not: '[]' } } })).map(({ id, cards }) => {
      const named: AuditedCard[] = JSON.parse(cards);
      return prose(
        'notes',
        named.map(({ title }) => title),
        (titles) =>
          db.auditEntry.update({
            where: { id },
            data: { cards: JSON.stringify(named.map((card, index) => ({ ...card, title: titles[index] }))) },
          }),
      );
    }),
  ];
}

export const textsOf = (traces: readonly Trace[]): string[] => distinct(traces.flatMap(({ texts }) => texts));

/** The traces that have an erased cell, each with what is left of its texts. */
export function scrubbed(
  traces: readonly Trace[],
  mentions: Mentions,
): { trace: Trace; texts: (string | undefined)[] }[] {
  const [erased, telling] = [new Set(mentions.erased), new Set(mentions.telling)];
  const redacted = memoised((text: string) => redact(text, telling));
  const sampleLeft = (text: string): string | undefined =>
    erased.has(phraseOf(text)) || redacted(text) !== text ? undefined : text;
  return traces.flatMap((trace) => {
    const texts = trace.texts.map(trace.kind === 'samples' ? sampleLeft : redacted);
    return texts.some((text, index) => text !== trace.texts[index]) ? [{ trace, texts }] : [];
  });
}
