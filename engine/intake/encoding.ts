import { detect } from 'chardet';
import iconv from 'iconv-lite';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';
import type { ByteFacts } from './scan-bytes';

export const UTF8 = 'utf-8';

export function encodingOf({ notUtf8 }: ByteFacts, stated: string | undefined): string {
  if (stated === undefined && !notUtf8) return UTF8;
  const name = (stated ?? detect(notUtf8 as Buffer) ?? 'unknown').toLowerCase();
  if (!iconv.encodingExists(name))
    throw new Refusal(`The encoding ${quoted(name)} cannot be read. Save the file as UTF-8.`);
  // As in browsers: files that look like Latin-1 come from Windows, whose code page adds € and curly quotes.
  return name === 'iso-8859-1' ? 'windows-1252' : name;
}
