import { namesOf } from '../../engine/model/ontology';
import type { ToolCall } from '../tools';
import { spokenOf } from '../tools/resolve';
import type { MappingSummary, WorkspaceView } from '../view';
import type { Clause } from './clauses';

/** One clause, with the mapping that it names taken out of its text. */
export interface Request extends Clause {
  view: WorkspaceView;
  mapping?: string;
  /** Whether the whole message says that the source is an API. */
  isApi: boolean;
  /** The saved mapping that some words name, if any. */
  savedNamed(words: string): string | undefined;
}

/** Tool calls, a reply that needs none, or undefined when the request is of another kind. */
export type Intent = (request: Request) => ToolCall[] | string | undefined;

const NOT_NAMES =
  /^(?:this|that|the|my|our|a|an|current|open|new|whole|entire|same|its?|every|each|any|one|which|what|column|saved|broken|invalid|stale)?$/i;

/** A name from a sentence: without articles and words such as "column" around it. */
export function nameIn({ restore }: Clause, part = ''): string {
  return restore(
    part
      .trim()
      .replace(
        /^(?:(?:the|a|an|my|our|its|this|that|new) )*(?:(?:column|field|header|property|attribute|node|entity|relationship)s? (?:(?:called|named) )?)?/i,
        '',
      )
      .replace(/ (?:column|field|header|property|attribute|node|entity|relationship)s?$/i, '')
      .replace(/'s /, ' '),
  );
}

export function asRequest(
  clause: Clause,
  view: WorkspaceView,
  saved: readonly MappingSummary[],
  isApi: boolean,
): Request {
  const names = [...namesOf(saved), ...(view.state.draft ? [view.state.draft.mapping.name] : [])];
  const savedNamed = (words: string): string | undefined => spokenOf(names, nameIn(clause, words), (name) => [name]);
  const request = { ...clause, view, isApi, savedNamed };
  const found = /(?<=^| )mapping(?= |$|[,:])/i.exec(clause.text);
  if (!found) return request;

  // The name may stand before or after the word, and have several words; the longest known one wins.
  const before = clause.text.slice(0, found.index).trim().split(' ');
  const after = clause.text
    .slice(found.index + found[0].length)
    .trim()
    .replace(/^(?:called|named) /i, '')
    .split(' ');
  const rebuilt = (start: string[], end: string[], mapping?: string): Request => {
    const opening = start.join(' ').replace(/(?:^| )(?:the|this|that|my|our)(?: current| open| whole)?$/i, '');
    const isAside = /(?:^| )(?:in|from|of|for|on|to|into)$/i.test(opening);
    const text = `${isAside ? opening.replace(/ ?\w+$/, '') : `${opening} mapping`} ${end.join(' ')}`;
    return { ...request, mapping, text: text.trim().replace(/^[,:]\s*/, '') };
  };
  for (let size = 8; size > 0; size -= 1) {
    const leading =
      size <= before.length && !NOT_NAMES.test(before.at(-size) ?? '') && savedNamed(before.slice(-size).join(' '));
    if (leading) return rebuilt(before.slice(0, -size), after, leading);
    const trailing = size <= after.length && savedNamed(after.slice(0, size).join(' ').replace(/[,:]$/, ''));
    if (trailing) return rebuilt(before, after.slice(size), trailing);
  }
  // A name that no mapping has must reach the tool, which says so, rather than fall back on the open one.
  const article = before.findLastIndex((word) => /^(?:the|my|our)$/i.test(word));
  const unknown = before.slice(article >= 0 ? article + 1 : Math.max(before.length - 1, 1)).join(' ');
  if (!NOT_NAMES.test(unknown) && unknown.split(' ').length <= 3)
    return rebuilt(before.slice(0, -unknown.split(' ').length), after, clause.restore(unknown));
  const isNameAfter = after.length === 1 && before.length === 1 && !NOT_NAMES.test(after[0] ?? '');
  return isNameAfter ? rebuilt(before, [], clause.restore(after[0] ?? '')) : rebuilt(before, after);
}
