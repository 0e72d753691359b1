import { type ReactElement, useMemo } from 'react';
import { distinct } from '~/engine/model/collections';
import { counted, listed } from '~/engine/model/wording';
import type { VaultTableView } from '~/services/vault/browse-vault';
import { Diagram } from '../diagram/diagram';
import { type Box, firstRows, type Shapes } from '../diagram/shapes';
import { KIND_NAMES } from './kinds';

const BOXES: Record<VaultTableView['kind'], Box['kind']> = {
  hub: 'entity',
  link: 'link',
  satellite: 'event',
  effectivity: 'event',
  reference: 'link',
};

const shapesOf = (tables: readonly VaultTableView[], showsColumns: boolean): Shapes => ({
  boxes: tables.map(({ name, kind, columns, sources, rows }) => ({
    id: name,
    kind: BOXES[kind],
    spokenKind: 'Table ',
    title: name,
    subtitle: `${KIND_NAMES[kind]}${rows === undefined ? '' : ` · ${counted(rows, 'row')}`}`,
    rows: showsColumns
      ? firstRows(
          columns.map((column) => ({ name: column, isKey: column === 'hk' })),
          6,
        )
      : [],
    footer: showsColumns ? `Fed by ${listed(sources, 3)}` : undefined,
  })),
  wires: tables.flatMap(({ name, parents }) =>
    distinct(parents).map((parent) => ({ id: `${parent} ${name}`, kind: 'link', from: parent, to: name })),
  ),
});

/** Past this many, a table is only its name. */
const MOST_WITH_COLUMNS = 8;

export default function VaultDiagram({
  tables,
  height,
  onOpen,
}: {
  tables: VaultTableView[];
  height?: number;
  onOpen?(table: string): void;
}): ReactElement {
  const shapes = useMemo(
    () => shapesOf(tables, height === undefined && tables.length <= MOST_WITH_COLUMNS),
    [tables, height],
  );
  return (
    <Diagram
      label="Vault diagram"
      shapes={shapes}
      height={height}
      opensOnClick
      onOpen={onOpen && (({ id }) => onOpen(id))}
    />
  );
}
