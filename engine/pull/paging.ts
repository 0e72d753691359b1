// Walks an API's pages. Stopping early would pass a part off as the whole, so a doubt refuses the pull.
import type { ApiConnection } from '../model/connection';
import { LIMITS } from '../model/limits';
import { Refusal } from '../model/refusal';
import { counted, formatCount, quoted } from '../model/wording';
import { valueAt } from './answer';
import { textOf } from './exact-json';
import type { Page } from './http';
import { type Signs, signsIn } from './page-signs';

export function withParameter(url: URL, name: string, value: string): URL {
  const changed = new URL(url);
  changed.searchParams.set(name, value);
  return changed;
}

const badPaging = (problem: string): Refusal => new Refusal(`${problem} Check the paging in the connection.`);

export class Pager {
  /** The page to fetch now, and its number from 1. Undefined after the last. */
  url?: URL;
  number = 1;
  private fetched = 0;
  private signs: Signs = {};
  /** Whether the answer has the field that the connection names, blank or not. */
  private hasPagingField = false;
  private totals?: { least: number; most: number };
  private readonly visited = new Set<string>();
  private readonly contents = new Map<string, number>();

  constructor(
    private readonly connection: ApiConnection,
    private readonly start: URL,
  ) {
    const { paging, firstPage } = connection;
    this.url = paging === 'page' ? this.at(firstPage) : start;
  }

  /** Some APIs answer the page after the last with a 404, or with the last page again. */
  get mayBePastEnd(): boolean {
    return (
      ['page', 'offset'].includes(this.connection.paging) && this.number > 1 && !this.signs.hasMore && !this.signs.link
    );
  }

  /** Moves on from a page whose records have this `digest`. False if they are none of the pull's. */
  accept(page: Page, records: number, digest: string): boolean {
    const { paging, pagingParameter, pagingPath } = this.connection;
    const twin = records ? this.contents.get(digest) : undefined;
    if (twin === this.number - 1 && twin > 1 && this.mayBePastEnd) return false;
    if (twin)
      throw badPaging(
        `It is the same as page ${twin}${paging === 'link' ? '' : `, so the API seems to ignore ${quoted(pagingParameter)}`}.`,
      );
    this.contents.set(digest, this.number);
    this.visited.add(`${this.url}`);
    this.fetched += records;
    this.signs = signsIn(page, records);
    this.hasPagingField = pagingPath !== '' && valueAt(page.body, pagingPath) !== undefined;
    const { total } = this.signs;
    if (total)
      this.totals = {
        least: Math.min(total, this.totals?.least ?? total),
        most: Math.max(total, this.totals?.most ?? 0),
      };

    // An empty page may have full ones after it, unless all that was promised has come.
    const isSpent = records === 0 && this.fetched >= (this.totals?.most ?? Number.POSITIVE_INFINITY);
    const next = paging === 'none' || this.signs.hasMore === false || isSpent ? undefined : this.after(page, records);
    const isLoop = this.visited.has(`${next}`);
    if (isLoop && records) throw badPaging('It leads back to an earlier page.');
    this.url = isLoop ? undefined : next;
    this.number += 1;
    if (this.url && this.number > LIMITS.pagesPerPull)
      throw new Refusal(
        `A pull reads at most ${formatCount(LIMITS.pagesPerPull)} pages. Ask for larger ones in the address.`,
        'too_large',
      );
    return true;
  }

  /** Records may come and go during a pull, so any count between the totals that its pages gave is right. */
  checkCount(): void {
    const { paging, pagingPath, checksTotal } = this.connection;
    const { least = 0, most = Number.POSITIVE_INFINITY } = this.totals ?? {};
    if (paging === 'none') return;
    const { others, filled = others } = this.signs;
    // Page numbers and offsets always ask for a second page.
    if (
      filled &&
      ['link', 'cursor'].includes(paging) &&
      this.visited.size === 1 &&
      !this.hasPagingField &&
      !(checksTotal && this.fetched < least)
    )
      throw new Refusal(
        `The answer has ${filled}, and ${pagingPath ? `nothing at ${quoted(pagingPath)}` : others ? 'no way to the next' : 'does not say whether there are more'}. ` +
          'Say in the connection how the API pages, or that it has one page only.',
      );
    if (checksTotal && (this.fetched < least || this.fetched > most))
      throw badPaging(
        `The API says that it has ${counted(most, 'record')}, and its pages gave ${formatCount(this.fetched)}.`,
      );
  }

  private at(position: number | string): URL {
    return withParameter(this.start, this.connection.pagingParameter, `${position}`);
  }

  private after({ url, body }: Page, records: number): URL | undefined {
    const { paging, pagingPath, firstPage } = this.connection;
    const { link, hasMore, hint } = this.signs;
    if (paging === 'page' || paging === 'offset') {
      if (records === 0 && hasMore)
        throw badPaging(`It is empty, but its ${quoted(hint ?? '')} says that there is more.`);
      return records ? this.at(paging === 'page' ? firstPage + this.number : this.fetched) : undefined;
    }
    const found = pagingPath ? textOf(valueAt(body, pagingPath)) : link;
    if (found && paging === 'cursor') return this.at(found);
    const next = found && URL.parse(found, url.href);
    if (next && /^https?:$/.test(next.protocol)) return next;
    if (found) throw new Refusal('The link to the next page is no http or https address.');
    // A last page may have tokens too, for the way back.
    const sign = hasMore || (this.number === 1 && records) ? (hint ?? (link && 'next link')) : undefined;
    const lacking = paging === 'link' ? 'link to a next page' : `cursor at ${quoted(pagingPath)}`;
    if (sign) throw badPaging(`The answer’s ${quoted(sign)} says that there is more, but it has no ${lacking}.`);
    return undefined;
  }
}
