import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport, type UIMessage } from 'ai';
import { useCallback, useEffect, useRef, useState } from 'react';
import { refusalIn, send, unreachable } from '~/app/ui/commands';
import type { ChatRequest } from '~/services/copilot/chat';
import type { Conversation } from '~/services/copilot/conversations';
import { useCopilot } from './context';
import { usePageState } from './page-state';

export type ChatMessage = UIMessage<never, { tool: string }>;

export interface Outgoing {
  text: string;
  attachments: ({ id: string; name: string } | { name: string; problem: string })[];
}

export interface ConversationState {
  conversation?: Conversation;
  /** The turn under way. It has no message when it is a retry. */
  turn?: { message?: Outgoing; reply: string; tool?: string };
  problem?: string;
  /** Resolves to whether the server took the message. Without one, it tries the last again. */
  say(message?: Outgoing): Promise<boolean>;
  stop(): void;
}

// The server holds the history, so none of the SDK's own is sent.
const transport = new DefaultChatTransport<ChatMessage>({
  api: '/chat',
  prepareSendMessagesRequest: ({ body = {} }) => ({ body }),
});

/** The stored conversation, and the reply that is streaming in. */
export function useConversation(): ConversationState {
  const { epoch } = useCopilot();
  const state = usePageState();
  const [conversation, setConversation] = useState<Conversation>();
  const [turn, setTurn] = useState<{ message?: Outgoing; tool?: string }>();
  const [problem, setProblem] = useState<string>();
  const isTalking = useRef(false);
  const latestRead = useRef(0);
  const chat = useChat<ChatMessage>({
    transport,
    onData: ({ data }) => setTurn((now) => now && { ...now, tool: String(data) }),
    onError: (error) => setProblem((error instanceof TypeError ? unreachable() : refusalIn(error.message)).message),
  });

  const read = useCallback(async (): Promise<Conversation | undefined> => {
    const thisRead = ++latestRead.current;
    const stored = await send('conversation', {}).catch((error: Error) => void setProblem(error.message));
    if (stored && thisRead === latestRead.current) setConversation(stored);
    return stored;
  }, []);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new epoch is the signal to read again
  useEffect(() => {
    if (!isTalking.current) read();
  }, [epoch, read]);

  const last = chat.messages.at(-1);
  const reply =
    last?.role === 'assistant' ? last.parts.map((part) => (part.type === 'text' ? part.text : '')).join('') : '';
  return {
    conversation,
    problem,
    turn: turn && { ...turn, reply },
    stop: chat.stop,
    async say(message) {
      if (!conversation || isTalking.current) return false;
      isTalking.current = true;
      setProblem(undefined);
      setTurn({ message });
      const body: ChatRequest = { conversationId: conversation.id, state, message };
      await chat.sendMessage({ text: message?.text ?? '' }, { body });
      const stored = await read();
      setTurn(undefined);
      chat.setMessages([]);
      isTalking.current = false;
      return stored?.id === conversation.id && stored.messages.at(-1)?.id !== conversation.messages.at(-1)?.id;
    },
  };
}
