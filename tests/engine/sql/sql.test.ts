import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readNumber } from '~/engine/sql/read-number';
import { readDate, readDateTime } from '~/engine/sql/read-time';
import { identifier, literal, sql } from '~/engine/sql/sql';
import { testEngine } from '../../support/engine';

const { engine } = await testEngine();
const row = (query) => engine.read((session) => session.row(query));
const readAs = async (reader, text) =>
  (await row(sql`SELECT CAST(${reader(sql`cell`)} AS VARCHAR) AS value FROM (SELECT ${literal(text)} AS cell)`)).value;

test('no text can get out of a literal or a name', async () => {
  const nasty = fc.string({
    unit: fc.constantFrom("'", '"', '\\', ';', '--', '/*', '$$', '\n', 'x', '😀', '?'),
    minLength: 1,
  });
  await fc.assert(
    fc.property(nasty, nasty, async (name, text) => {
      expect(await row(sql`SELECT ${literal(`${text}\0${text}`)} AS ${identifier(name)}`)).toEqual({
        [name]: `${text}\0${text}`,
      });
    }),
  );
});

test('a number reads back from each country’s spelling', async () => {
  const locale = fc.constantFrom(['en-US', '.'], ['en-IN', '.'], ['de-CH', '.'], ['de-DE', ','], ['fr-FR', ',']);
  await fc.assert(
    fc.property(fc.integer({ min: -1e11, max: 1e11 }), locale, fc.boolean(), async (cents, [name, mark], isMoney) => {
      const text = (cents / 100).toLocaleString(name, isMoney ? { style: 'currency', currency: 'EUR' } : {});
      expect(Number(await readAs((cell) => readNumber(cell, mark), text)), text).toBe(cents / 100);
    }),
  );
});

test.each([
  ['(12)', -12],
  ['12-', -12],
  ['7%', 0.07],
  ['1e3', 1000],
  ['-1.5E-2', -0.015],
  ['.5', 0.5],
  ['１２', 12],
  ['9007199254740992', 2 ** 53],
])('%s is %d', async (text, value) => {
  expect(Number(await readAs((cell) => readNumber(cell, '.'), text))).toBe(value);
});

test.each(['nan', 'inf', '1_000', '0x10', '1,2,3', '12,34', '--1', '(1', '1e999', '9007199254740993', '$', '1 2'])(
  '%s is no number',
  async (text) => {
    expect(await readAs((cell) => readNumber(cell, '.'), text)).toBeNull();
  },
);

test('a day reads back from each of its spellings', async () => {
  const spellings = (day) => {
    const named = (locale, options) => day.toLocaleDateString(locale, { timeZone: 'UTC', ...options });
    const iso = day.toISOString();
    return [
      iso,
      iso.slice(0, 10).replaceAll('-', '/'),
      iso.slice(0, 10).replaceAll('-', ''),
      named('en-US', {}),
      named('en-US', { dateStyle: 'short' }),
      named('de-DE', {}),
      named('en-GB', { dateStyle: 'medium' }),
      named('en-US', { dateStyle: 'full' }),
    ];
  };
  await fc.assert(
    fc.property(
      fc.date({ min: new Date('1969-01-01'), max: new Date('2068-12-31'), noInvalidDate: true }),
      fc.nat(7),
      async (day, which) => {
        const text = spellings(day)[which];
        expect(await readAs((cell) => readDate(cell, 'mdy'), text), text).toBe(day.toISOString().slice(0, 10));
      },
    ),
  );
});

test.each(['2023-02-29', '31/04/2024', 'infinity', 'epoch', '1/2/345', '2024-03-01 25:00', 'March', '12345678'])(
  '%s is no date',
  async (text) => {
    expect(await readAs((cell) => readDate(cell, 'dmy'), text)).toBeNull();
  },
);

test.each([
  ['2024-07-01 12:00', '2024-07-01 11:00:00'],
  ['2024-01-01', '2024-01-01 00:00:00'],
  ['1/7/2024 12:30 AM', '2024-06-30 23:30:00'],
  ['2024-07-01T12:00:00.25Z', '2024-07-01 12:00:00.25'],
  ['2024-07-01T12:00:00+0530', '2024-07-01 06:30:00'],
  ['2024-07-01 13:00 pm', null],
])('in Lisbon, %s is %s in UTC', async (text, value) => {
  expect(await readAs((cell) => readDateTime(cell, 'dmy', 'Europe/Lisbon'), text)).toBe(value);
});
