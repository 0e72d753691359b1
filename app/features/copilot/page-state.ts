import { useMatches, useParams } from 'react-router';
import type { Page, PageState } from '~/copilot/view';
import { useCopilot } from './context';

/** Each page's route exports this as `handle`, to name its page pack. */
export interface PageHandle {
  page: Page;
}

export function usePageState(): PageState {
  const { editor } = useCopilot();
  const { page = 'home' } = (useMatches().at(-1)?.handle ?? {}) as Partial<PageHandle>;
  return {
    page,
    subject: useParams().id,
    draft: editor?.kind === 'mapping' ? editor.editable.value : undefined,
    rulesDraft: editor?.kind === 'rules' && editor.editable.isDirty ? editor.editable.value : undefined,
    ontologyDraft: editor?.kind === 'ontology' && editor.editable.isDirty ? editor.editable.value : undefined,
  };
}
