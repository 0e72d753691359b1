// The copilot's tools for an outside assistant. Its cards go to a conversation of its token's, where the person finds them.

import { z } from 'zod';
import type { Card } from '../../copilot/cards/card';
import type { ToolResult } from '../../copilot/for-model';
import { TOOLS, type ToolName } from '../../copilot/tools';
import type { CopilotTool } from '../../copilot/tools/define';
import { FILE_TOOLS, runTool } from '../../copilot/toolset';
import { Turn } from '../../copilot/turn';
import type { PageState } from '../../copilot/view';
import { own } from '../../engine/model/collections';
import { parseOrRefuse } from '../../engine/model/document';
import { counted, listed, quoted } from '../../engine/model/wording';
import { type Actor, can, orMissing, requireGrant, type Scope } from '../access/scope';
import type { Db } from '../runtime/runtime';
import { sourceNames } from '../sources/browse-sources';
import { receiveFile } from '../sources/upload';
import { refreshed } from './cards';
import { conversationIdFor, conversationsOf, storeCards, touchConversation } from './conversations';
import { workspaceView } from './workspace-view';

export interface AssistantTool extends Pick<CopilotTool, 'description' | 'needs' | 'proposes'> {
  name: string;
  input: z.ZodType;
}

const attachmentSchema = z.object({
  name: z.string().describe('Such as staff.csv'),
  text: z.string().describe('The file’s contents, as CSV or JSON'),
});

/** These stand for the paper clip and the Sources page. */
const OWN_TOOLS: AssistantTool[] = [
  {
    name: 'attach_file',
    description: 'Attach a file for the file tools to work on. It is added to no source.',
    input: attachmentSchema,
    needs: ['sources', 'write'],
    proposes: true,
  },
  {
    name: 'list_sources',
    description: 'The names of the sources, whose newest files the file tools can work on.',
    input: z.object({}),
    needs: ['sources', 'read'],
    proposes: false,
  },
];

const storedSource = z
  .string()
  .optional()
  .describe('A source’s name, to work on its newest file rather than on an attached one.');

export const ASSISTANT_TOOLS: AssistantTool[] = [
  ...(Object.entries(TOOLS) as [ToolName, CopilotTool][]).map(([name, { description, needs, proposes, input }]) => ({
    name,
    description,
    needs,
    proposes,
    input: FILE_TOOLS.includes(name)
      ? (input as z.ZodObject).extend({ stored_source: storedSource }).strict()
      : (input as z.ZodObject).strict(),
  })),
  ...OWN_TOOLS,
];

export const toolsOnOffer = (scope: Scope): AssistantTool[] =>
  ASSISTANT_TOOLS.filter(({ needs }) => can(scope, 'ontology', 'read') && can(scope, ...needs));

async function say(tx: Db, actor: Actor, conversationId: string, text: string): Promise<number> {
  await touchConversation(tx, actor, conversationId);
  return (
    await tx.message.create({ data: { workspaceId: actor.workspaceId, conversationId, role: 'assistant', text } })
  ).id;
}

async function attach(
  scope: Scope,
  conversationId: string,
  { name, text }: z.infer<typeof attachmentSchema>,
): Promise<ToolResult> {
  const { actor } = scope;
  const file = await receiveFile(scope, { name, body: new Blob([text]).stream() });
  await scope.db.$transaction(async (tx) => {
    const messageId = await say(tx, actor, conversationId, `Attached ${file.name}.`);
    await tx.attachment.create({
      data: { workspaceId: actor.workspaceId, messageId, name: file.name, fileId: file.id },
    });
  });
  return { ok: true, summary: `${file.name} is attached. It has ${counted(file.table.rowCount, 'record')}.` };
}

async function openCards(
  { db, actor }: Scope,
  where: { conversationId: string },
): Promise<{ id: string; card: Card }[]> {
  const open = [];
  for (const row of await db.card.findMany({ where: { state: 'open', message: where }, orderBy: { id: 'asc' } }))
    open.push(await refreshed(db, actor, row));
  return open.filter(({ state }) => state === 'open');
}

/** A call goes on from the cards that still wait, as the calls of one turn do, and its card takes their place. */
async function runCopilotTool(
  scope: Scope,
  conversationId: string,
  tool: CopilotTool,
  { stored_source: source, ...input }: Record<string, unknown>,
): Promise<ToolResult> {
  const { db, actor } = scope;
  const state: PageState =
    source === undefined
      ? { page: 'home' }
      : {
          page: 'source',
          subject: orMissing(
            (await sourceNames(scope)).find(({ name }) => name === source),
            'source',
          ).id,
        };
  const view = await workspaceView(scope, state, conversationId);
  const turn = new Turn(source === undefined ? view : { ...view, attachments: [] }, { sampleCount: view.sampleCount });
  const waiting = await openCards(scope, { conversationId });
  for (const { card } of waiting) turn.propose(card);
  const result = await runTool(tool, input, turn);
  const fresh = turn.cards.filter((card) => !waiting.some((stored) => stored.card === card));
  if (fresh.length === 0) return result;
  await db.$transaction(async (tx) => {
    const id = { in: waiting.filter(({ card }) => !turn.cards.includes(card)).map((stored) => stored.id) };
    await tx.card.updateMany({
      where: { id, state: 'open' },
      data: { state: 'outdated', reason: 'A later card took its place.' },
    });
    await storeCards(tx, actor, await say(tx, actor, conversationId, result.summary), fresh);
  });
  const link = `${scope.origin}/?${new URLSearchParams({ workspace: actor.workspaceId, conversation: conversationId })}`;
  return {
    ...result,
    summary: `${result.summary}\n\nNothing is saved. ${actor.name} can look at the card, and apply it, at ${link}`,
  };
}

/** A token's calls take turns, since each must see the cards of those before it. */
const queues = new Map<string | undefined, Promise<unknown>>();

export async function callTool(scope: Scope, name: string, given: unknown): Promise<ToolResult> {
  const tool = orMissing(
    ASSISTANT_TOOLS.find((one) => one.name === name),
    'tool',
  );
  requireGrant(scope, 'ontology', 'read');
  requireGrant(scope, ...tool.needs);
  await scope.throttle.count('assistant', scope.actor.userId);
  const input = parseOrRefuse(tool.input, given ?? {}) as Record<string, unknown>;
  if (name === 'list_sources')
    return {
      ok: true,
      summary:
        listed(
          (await sourceNames(scope)).map((source) => quoted(source.name)),
          500,
        ) || 'There are no sources yet.',
    };
  const run = async (): Promise<ToolResult> => {
    const conversationId = await scope.db.$transaction((tx) => conversationIdFor(tx, scope.actor));
    const copilotTool = own(TOOLS as Record<string, CopilotTool>, name);
    return copilotTool
      ? runCopilotTool(scope, conversationId, copilotTool, input)
      : attach(scope, conversationId, attachmentSchema.parse(input));
  };
  const result = (queues.get(scope.actor.token?.id) ?? Promise.resolve()).then(run);
  queues.set(
    scope.actor.token?.id,
    result.catch(() => {}),
  );
  return result;
}

/** For the home page: each assistant that has cards waiting for the person. */
export async function waitingProposals(
  scope: Scope,
): Promise<{ conversationId: string; assistant: string; cards: number }[]> {
  const where = {
    ...conversationsOf(scope.actor),
    tokenId: scope.actor.token?.id ?? { not: null },
    messages: { some: { cards: { some: { state: 'open' } } } },
  };
  const waiting = [];
  for (const { id: conversationId, title: assistant } of await scope.db.conversation.findMany({ where }))
    waiting.push({ conversationId, assistant, cards: (await openCards(scope, { conversationId })).length });
  return waiting.filter(({ cards }) => cards > 0);
}
