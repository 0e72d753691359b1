// Which addresses a pull or a push may reach: public ones, and those that the operator allows.
import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';

export const ALLOW_SETTING = 'MAPWRIGHT_ALLOW_ADDRESSES';

export const CONNECT_MS = 15_000;

export interface Access {
  secret: string;
  /** The private ranges that the operator allows. */
  allowed: string[];
}

/** Reads addresses and CIDR ranges that commas separate, and gives each as a range. */
export function parseAllowed(setting = ''): string[] {
  return (setting.match(/[^\s,]+/g) ?? []).map((entry) => {
    const range = entry.includes('/') ? entry : `${entry}/${entry.includes(':') ? 128 : 32}`;
    if (!ipaddr.isValidCIDR(range) || !/:|^(?:\d+\.){3}\d+\//.test(range))
      throw new Refusal(
        `${ALLOW_SETTING} takes IP addresses and ranges such as 10.1.0.0/16, and ${quoted(entry)} is neither.`,
      );
    return range;
  });
}

export function isAllowed(text: string, allowed: readonly string[]): boolean {
  const address = ipaddr.process(text);
  // Outside 2000::/3 lie forms that hold an IPv4 address, such as ::7f00:1.
  const isGlobal = address.kind() === 'ipv4' || address.match(ipaddr.parseCIDR('2000::/3'));
  return (
    (isGlobal && address.range() === 'unicast') ||
    allowed.map(ipaddr.parseCIDR).some((range) => range[0].kind() === address.kind() && address.match(range))
  );
}

const refusalFor = (host: string): Refusal =>
  new Refusal(`${host} is a private or local address. Whoever runs this server can allow it with ${ALLOW_SETTING}.`);

/** Node looks up only names, so an address that is written out is checked here. */
export function checkLiteral(host: string, allowed: readonly string[]): void {
  const bare = host.replace(/^\[|\]$/g, '');
  if (ipaddr.isValid(bare) && !isAllowed(bare, allowed)) throw refusalFor(host);
}

/** Checks as the socket connects, so that a name cannot answer one way for the check and another way after it. */
export const guardedLookup =
  (allowed: readonly string[]): LookupFunction =>
  (host, options, done) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      const usable = error ? [] : found.filter(({ address }) => isAllowed(address, allowed));
      const [first] = usable;
      if (!first) done(error ?? refusalFor(host), '');
      else if (options.all) done(null, usable);
      else done(null, first.address, first.family);
    });

/** For a client that takes no lookup of its own, and must be given the address that was checked. */
export function allowedAddressOf(host: string, allowed: readonly string[]): Promise<string> {
  return new Promise((resolve, reject) =>
    guardedLookup(allowed)(host, {}, (error, address) => (error ? reject(error) : resolve(address as string))),
  );
}
