import { rm } from 'node:fs/promises';
import { leftOutUnits } from '../../model/layout';
import { namesOf } from '../../model/ontology';
import { Refusal } from '../../model/refusal';
import type { StagedTable } from '../../model/table';
import { counted, listed, quoted } from '../../model/wording';
import type { Session } from '../../run/session';
import { UTF8 } from '../encoding';
import type { FileToStage } from '../file-kind';
import { stageText } from '../stage-text';
import { openArchive } from './archive';
import { type Book, readBook } from './book';
import { fillMerges } from './merges';
import { writeSheet } from './sheet';

function candidates({ sheets }: Book, wanted: string | undefined): Book['sheets'] {
  const found = sheets.filter(({ name }) => (wanted ?? name).trim().toLowerCase() === name.trim().toLowerCase());
  if (found.length === 0)
    throw new Refusal(`It has no sheet ${quoted(wanted ?? '')}, only ${listed(namesOf(sheets).map(quoted))}.`);
  return found;
}

/** Stages the sheet that the settings name, or else the first that holds anything. */
export async function stageWorkbook(session: Session, file: FileToStage): Promise<StagedTable> {
  const archive = await openArchive(file.path);
  const [written, filled] = [session.store.scratchPath(), session.store.scratchPath()];
  try {
    const book = await readBook(archive);
    const chosen = candidates(book, file.settings.sheet);
    for (const { name: sheet, part } of chosen) {
      const { isEmpty, typedFractions, uncomputed, merges } = await writeSheet(archive, book, part, written);
      if (isEmpty) continue;
      if (uncomputed)
        throw new Refusal(
          `The sheet ${quoted(sheet)} has ${counted(uncomputed, 'formula')} with no saved result. Open it in a spreadsheet, and save it again.`,
        );
      if (merges.length) await fillMerges(written, merges, filled);
      const path = merges.length ? filled : written;
      const stageFrom = (headerRow?: number): Promise<StagedTable> => {
        const settings = { ...file.settings, headerRow, delimiter: ',', encoding: UTF8 };
        return stageText(
          session,
          { ...file, path, identity: JSON.stringify([file.identity, sheet]), settings },
          typedFractions,
        );
      };
      const detected = await stageFrom(file.settings.headerRow);
      // In a header of several rows, the lowest has a name for every column, unless it was left out as their units.
      const tall = file.settings.headerRow === undefined && merges.find(({ top }) => top === detected.layout.headerRow);
      const table =
        tall && !detected.warnings.includes(leftOutUnits(tall.bottom)) ? await stageFrom(tall.bottom) : detected;
      const others = namesOf(chosen).filter((name) => name !== sheet);
      return {
        ...table,
        layout: { format: 'workbook', headerRow: table.layout.headerRow, sheet, sheets: namesOf(book.sheets) },
        warnings: [
          ...(others.length ? [`Read the sheet ${quoted(sheet)}, and not ${listed(others.map(quoted))}.`] : []),
          ...table.warnings,
        ],
      };
    }
    throw new Refusal(chosen.length === 1 ? `The sheet ${quoted(chosen[0]?.name ?? '')} is empty.` : 'It is empty.');
  } finally {
    archive.close();
    for (const path of [written, filled]) await rm(path, { force: true });
  }
}
