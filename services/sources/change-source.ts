import type { z } from 'zod';
import { Refusal } from '../../engine/model/refusal';
import { sourceSettingsSchema } from '../../engine/model/source';
import { quoted } from '../../engine/model/wording';
import { audit, orMissing, requireGrant, type Scope } from '../access/scope';

/** The settings that say how values are read. The layout ones are fixed when a file is staged. */
export const readingSettingsSchema = sourceSettingsSchema.pick({
  dateOrder: true,
  decimal: true,
  timeZone: true,
  nullValues: true,
});

type ReadingSettings = z.infer<typeof readingSettingsSchema>;

async function changeSettings(
  scope: Scope,
  which: { id: string } | { name: string },
  change: (current: ReadingSettings, revision: number) => ReadingSettings,
): Promise<void> {
  requireGrant(scope, 'sources', 'write');
  await scope.db.$transaction(async (tx) => {
    const { id, name, settings, revision } = orMissing(
      await tx.source.findFirst({ where: { ...which, workspaceId: scope.actor.workspaceId } }),
      'source',
    );
    await tx.source.update({
      where: { id },
      data: { settings: JSON.stringify(change(JSON.parse(settings), revision)), revision: revision + 1 },
    });
    await audit(tx, scope.actor, 'source.settings', name);
  });
}

export const saveSettings = (
  scope: Scope,
  id: string,
  baseRevision: number,
  settings: ReadingSettings,
): Promise<void> =>
  changeSettings(scope, { id }, (_, revision) => {
    if (revision !== baseRevision)
      throw new Refusal('Someone changed these settings after you opened them. Reload to see theirs.', 'stale');
    return settings;
  });

/** Records the answer to a question that a load asked. */
export const answerQuestion = (scope: Scope, source: string, answer: ReadingSettings): Promise<void> =>
  changeSettings(scope, { name: source }, (current) => {
    const isSettled = Object.entries(answer).some(
      ([setting, value]) => (Reflect.get(current, setting) ?? value) !== value,
    );
    if (isSettled)
      throw new Refusal(
        `That has been answered otherwise since. Change it in the settings of ${quoted(source)}.`,
        'stale',
      );
    return { ...current, ...answer };
  });
