// Which page of an API comes next. Stopping early would pass a part off as the whole, so a doubt refuses the pull.
import { parseLinkHeader } from 'got';
import type { ApiConnection } from '../model/connection';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';
import { fieldsOf, valueAt } from './answer';
import { textOf } from './exact-json';
import type { Page } from './http';

const NEXT_LINK = /(?:^|\.)next(?:_?(?:page)?_?(?:link|url|uri)?|\.(?:href|link|url|uri))$/i;
const HAS_MORE = /(?:^|\.)has_?(?:more|next(?:_?page)?)$/i;
const NEXT_TOKEN = /(?:^|\.)next_?(?:page|cursor|offset|(?:page_?)?token)?$/i;
const TOTAL = /(?:^|\.)(?:count|total(?:_?(?:count|results|items|records|size))?)$/i;
const PAGES = /(?:^|\.)(?:total_?pages|page_?count|last_?page)$/i;

export function withParameter(url: URL, name: string, value: string): URL {
  const changed = new URL(url);
  changed.searchParams.set(name, value);
  return changed;
}

function nextLink({ url, body, link }: Page, path: string): URL | undefined {
  const inHeader =
    link && parseLinkHeader(link).find(({ parameters }) => /(?:^|[" ])next(?:$|[" ])/i.test(parameters.rel ?? ''));
  const isLink = (value: unknown): boolean => /^(?:https?:|[/?])/i.test(textOf(value) ?? '');
  const found = path
    ? textOf(valueAt(body, path))
    : inHeader
      ? inHeader.reference
      : textOf(fieldsOf(body).find(([key, value]) => NEXT_LINK.test(key) && isLink(value))?.[1]);
  if (!found) return undefined;
  if (!URL.canParse(found, url.href) || !/^https?:$/.test(new URL(found, url).protocol))
    throw new Refusal('The link to the next page is no http or https address.');
  return new URL(found, url);
}

/** `count` is how many pages there have been, and `records` how many records this one has. */
export function nextPage(
  first: URL,
  page: Page,
  count: number,
  records: number,
  connection: ApiConnection,
): URL | undefined {
  const { paging, pagingParameter, pagingPath, firstPage } = connection;
  if (paging === 'none') return undefined;
  const fields = fieldsOf(page.body);
  const isLast = fields.some(([key, value]) => HAS_MORE.test(key) && value === false);
  if (paging === 'page')
    return records && !isLast ? withParameter(first, pagingParameter, `${firstPage + count}`) : undefined;
  if (isLast) return undefined;

  const cursor = textOf(valueAt(page.body, pagingPath));
  const next = paging === 'link' ? nextLink(page, pagingPath) : cursor && withParameter(first, pagingParameter, cursor);
  if (next) return next;
  const [sign] =
    fields.find(
      ([key, value]) =>
        (HAS_MORE.test(key) && value === true) ||
        (count === 1 && NEXT_TOKEN.test(key) && !['0', undefined].includes(textOf(value))) ||
        (count === 1 && Number(textOf(value)) > (TOTAL.test(key) ? records : PAGES.test(key) ? 1 : Number.NaN)),
    ) ?? [];
  if (sign)
    throw new Refusal(
      `The answer’s ${quoted(sign)} says that there is more, but it has no ${paging === 'link' ? 'link to a next page' : `cursor at ${quoted(pagingPath)}`}. Set the paging in the connection.`,
    );
  return undefined;
}
