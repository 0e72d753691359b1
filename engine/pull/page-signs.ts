// What an answer says about the pages after it, in the words that APIs commonly use.
import { parseLinkHeader } from 'got';
import { fieldsOf, isObject, type JsonField } from '../intake/record-lists';
import { counted, quoted } from '../model/wording';
import { textOf } from './exact-json';
import type { Page } from './http';

const NEXT_LINK = /next(?:page|records)?(?:link|url|uri|href)$/;
const MORE =
  /(?:has(?:more|next)[a-z]*|more(?:results|records|items|available)|^more|exceededtransferlimit|truncated)$/;
const LAST = /^(?:(?:is)?last(?:page)?|done)$/;
const POSITION = /next|continuation|(?<!prev|previous|start|before)(?:cursor|pagetoken)$|(?:after|scrollid|bookmark)$/;
const TOTAL =
  /^(?:(?:odata)?count|total(?:count|results|items|records|size|elements|entries|rows)?|numbermatched|numfound)$/;
const PAGES = /(?:totalpages|pagecount|lastpage|numpages)$/;

const PLACE = /^(?:page(?:number|no|offset)?|offset|start|skip)$/;
const PAGE_SIZE = /^(?:(?:page)?limit|perpage|pagesize|max(?:results|records|items)|top|take)$/;

/** APIs that are not told a page size use one of these, or a multiple of 50. */
const SMALL_PAGES = [10, 15, 20, 25, 30, 40, 60];
const NEXT_HEADER = /next-?(?:page|cursor|token|link|url)|continuation/;

export interface Signs {
  link?: string;
  /** Whether there are more pages, if it says so outright. */
  hasMore?: boolean;
  /** The field that says so, or that only an answer with more after it would have. */
  hint?: string;
  /** How many records there are in all. */
  total?: number;
  /** Why it seems to be a full page, where nothing says whether more follows. */
  filled?: string;
  /** What shows that it is one page of several. */
  others?: string;
}

const plain = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');
const nameOf = ({ keys }: JsonField): string => plain(keys.at(-1) ?? '');

function linkIn(field: JsonField): string | undefined {
  const { path, value } = field;
  if (Array.isArray(value)) {
    const next =
      /^links?$/.test(nameOf(field)) && value.filter(isObject).find((one) => (one.rel ?? one.relation) === 'next');
    return next ? textOf(next.href ?? next.url) : undefined;
  }
  const text = textOf(value);
  const isLink =
    NEXT_LINK.test(plain(path)) || (/next(?:page)?$/.test(plain(path)) && /^https?:|^\/|\?/i.test(text ?? ''));
  return isLink ? text : undefined;
}

function hintsAtMore(field: JsonField): boolean {
  const text = textOf(field.value) ?? '0';
  if (PAGES.test(plain(field.path))) return Number(text) > 1;
  // A number is where this page starts; text is a token for the next.
  return nameOf(field) === 'offset' ? Number.isNaN(Number(text)) : text !== '0' && POSITION.test(plain(field.path));
}

function fullness(url: URL, fields: readonly JsonField[], records: number): string | undefined {
  const asked = [...url.searchParams].map(([path, value]): JsonField => ({ keys: [path], path, value }));
  const sizeOf = (field: JsonField): number => (PAGE_SIZE.test(nameOf(field)) ? Number(textOf(field.value)) : 0);
  const size = [...asked, ...fields].find((field) => sizeOf(field) === records);
  if (size) return `as many records as ${quoted(size.path)} allows`;
  // Only the answer's own word shows that there was room: an API may cap what the address asks for.
  const hasRoom = fields.some((field) => sizeOf(field) > records);
  return !hasRoom && (SMALL_PAGES.includes(records) || records % 50 === 0)
    ? `exactly ${counted(records, 'record')}, a usual page size`
    : undefined;
}

function signOfOthers({ url, headers }: Page, last?: string): string | undefined {
  const pages = Object.entries(headers).find(([name, value]) => PAGES.test(plain(name)) && Number(value) > 1);
  if (pages) return `a page count of ${Number(pages[1])}`;
  const isElsewhere = [...((last && URL.parse(last, url)?.searchParams) || [])].some(
    ([name, value]) => PLACE.test(plain(name)) && Number(value) > 1 && url.searchParams.get(name) !== value,
  );
  return isElsewhere ? 'a link to a later, last page' : undefined;
}

export function signsIn(page: Page, records: number): Signs {
  const { url, body, headers } = page;
  const fields = fieldsOf(body);
  const flag = fields.find(
    (field) => typeof field.value === 'boolean' && (MORE.test(nameOf(field)) || LAST.test(nameOf(field))),
  );
  const hasMore = flag && flag.value === MORE.test(nameOf(flag));
  const links = headers.link ? parseLinkHeader(`${headers.link}`) : [];
  const counts = fields.filter((field) => TOTAL.test(nameOf(field)));
  const statedTotals = [
    headers['x-total-count'],
    headers['x-total'],
    headers['x-wp-total'],
    /\/(\d+)$/.exec(`${headers['content-range']}`)?.[1],
    // A mere count may be of this page.
    ...counts.filter((field) => nameOf(field) !== 'count').map(({ value }) => value),
  ];
  const totals = [...statedTotals, ...counts.map(({ value }) => value)];
  const nextHeader = Object.keys(headers).find((name) => NEXT_HEADER.test(name));
  const speaksOfPages =
    flag ||
    nextHeader ||
    links.some(({ parameters }) => /first|prev|next|last/i.test(parameters.rel ?? '')) ||
    statedTotals.some(textOf) ||
    fields.some(({ path }) => [POSITION, PAGES].some((words) => words.test(plain(path))));
  return {
    others: signOfOthers(page, links.find(({ parameters }) => /last/i.test(parameters.rel ?? ''))?.reference),
    filled: records === 0 || speaksOfPages ? undefined : fullness(url, fields, records),
    link:
      links.find(({ parameters }) => /(?:^|[" ])next(?:$|[" ])/i.test(parameters.rel ?? ''))?.reference ??
      fields.map(linkIn).find(Boolean),
    hasMore,
    hint:
      (hasMore ? flag : fields.find(hintsAtMore))?.path ?? (nextHeader && headers[nextHeader] ? nextHeader : undefined),
    // A count that is no greater than the page's own may only be of that page.
    total: totals.map((value) => Number(textOf(value))).find((count) => Number.isInteger(count) && count > records),
  };
}
