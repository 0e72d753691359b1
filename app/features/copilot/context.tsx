// What pages and the copilot's panel know of each other. It is small, so that the panel can load on demand.

import {
  createContext,
  type ReactElement,
  type ReactNode,
  useCallback,
  useContext,
  useEffect,
  useMemo,
  useState,
} from 'react';
import type { Card } from '~/copilot/cards/card';
import type { Draft } from '~/engine/model/draft';
import type { Ontology } from '~/engine/model/ontology';
import type { Rule } from '~/engine/model/rules';
import type { UploadSummary } from '~/services/sources/browse-sources';
import type { Editable } from '../editing/use-editable';

const OPEN_KEY = 'mapwright.copilot-open';

export type OpenEditor =
  | { kind: 'mapping'; editable: Editable<Draft> }
  | { kind: 'ontology'; editable: Editable<Ontology> }
  | { kind: 'rules'; editable: Editable<Rule[]> };

/** A message that a page sends on the person's click. */
export interface Prompt {
  text: string;
  attachment?: UploadSummary;
}

interface Copilot {
  isOpen: boolean;
  hasOpened: boolean;
  setOpen(isOpen: boolean): void;
  editor?: OpenEditor;
  setEditor(editor: OpenEditor | undefined): void;
  /** The cards that wait to be applied, oldest first, for a diagram to show. */
  offered: Card[];
  /** Gives a function that withdraws it. */
  offer(card: Card): () => void;
  prompt?: Prompt;
  ask(prompt: Prompt | undefined): void;
  /** Changes whenever the stored conversation or its cards may have. */
  epoch: number;
  refresh(): void;
}

const CopilotContext = createContext<Copilot | undefined>(undefined);

export function CopilotProvider({ children }: { children: ReactNode }): ReactElement {
  const [panel, setPanel] = useState({ isOpen: false, hasOpened: false });
  const [editor, setEditor] = useState<OpenEditor>();
  const [prompt, setPrompt] = useState<Prompt>();
  const [epoch, setEpoch] = useState(0);
  const [offered, setOffered] = useState<Card[]>([]);
  const offer = useCallback((card: Card) => {
    setOffered((now) => [...now, card]);
    return () => setOffered((now) => now.filter((other) => other !== card));
  }, []);
  const refresh = useCallback(() => setEpoch((now) => now + 1), []);
  const setOpen = useCallback((isOpen: boolean) => {
    sessionStorage.setItem(OPEN_KEY, String(isOpen));
    setPanel((now) => ({ isOpen, hasOpened: now.hasOpened || isOpen }));
  }, []);
  const ask = useCallback(
    (next: Prompt | undefined) => {
      setPrompt(next);
      if (next) setOpen(true);
    },
    [setOpen],
  );
  useEffect(() => {
    if (sessionStorage.getItem(OPEN_KEY) === 'true') setOpen(true);
  }, [setOpen]);
  const value = useMemo(
    () => ({ ...panel, setOpen, editor, setEditor, offered, offer, prompt, ask, epoch, refresh }),
    [panel, setOpen, editor, offered, offer, prompt, ask, epoch, refresh],
  );
  return <CopilotContext value={value}>{children}</CopilotContext>;
}

export function useCopilot(): Copilot {
  const copilot = useContext(CopilotContext);
  if (!copilot) throw new Error('The copilot is only available inside the console');
  return copilot;
}

/** Lets the copilot read an editor's draft, and its cards be applied to it. */
export function useOpenEditor({ kind, editable }: OpenEditor): void {
  const { setEditor } = useCopilot();
  useEffect(() => {
    setEditor({ kind, editable } as OpenEditor);
    return () => setEditor(undefined);
  }, [kind, editable, setEditor]);
}
