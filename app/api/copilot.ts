import { z } from 'zod';
import { confirmAction, setCardState } from '~/services/copilot/cards';
import { askCopilot, chatRequestSchema } from '~/services/copilot/chat';
import {
  currentConversation,
  deleteConversation,
  listConversations,
  switchConversation,
} from '~/services/copilot/conversations';
import type { Need } from './operation';
import { nothing, one, operation } from './operation';

const TALKS: Need[] = ['ontology:read'];
const ACTS: Need[] = ['ontology:read', 'sources:write'];

export const COPILOT = {
  conversations: operation('GET /conversations', 'Your latest 100 conversations', TALKS, nothing, listConversations),
  conversation: operation(
    'GET /conversations/current',
    'The conversation that you opened last, with its cards',
    TALKS,
    nothing,
    currentConversation,
  ),
  switchConversation: operation(
    'PUT /conversations/current',
    'Open a conversation, or with no id a new one',
    [...TALKS, 'person'],
    one.partial(),
    (scope, { id }) => switchConversation(scope, id),
  ),
  deleteConversation: operation('DELETE /conversations/{id}', 'Delete a conversation', TALKS, one, (scope, { id }) =>
    deleteConversation(scope, id),
  ),
  ask: operation(
    'POST /conversations/{conversationId}/messages',
    'Ask the copilot, and get its reply with its cards',
    TALKS,
    chatRequestSchema,
    askCopilot,
  ),
  setCardState: operation(
    'PUT /cards/{id}/state',
    'Note that a card was applied, undone or dismissed. An ontology card needs write access to the ontology instead',
    ACTS,
    one.extend({ state: z.enum(['applied', 'undone', 'dismissed']) }),
    (scope, { id, state }) => setCardState(scope, id, state),
  ),
  confirmAction: operation(
    'POST /cards/{id}/confirm',
    'Carry out an action card',
    ACTS,
    one,
    (scope, { id }) => confirmAction(scope, id),
    { gives: 'message' },
  ),
};
