import { type ReactElement, type ReactNode, useState } from 'react';
import { useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { applyEdits } from '~/engine/model/apply-edits';
import { checkVaultAmong, checkVaultFit, checkVaultForm } from '~/engine/model/check-vault';
import { usedColumns } from '~/engine/model/column-uses';
import { refuseIssues } from '~/engine/model/document';
import { messagesOf } from '~/engine/model/issue';
import type { Column, Mapping } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { findColumn, normaliseName } from '~/engine/model/names';
import type { Ontology } from '~/engine/model/ontology';
import { fileColumnFor } from '~/engine/model/table';
import { EMPTY_VAULT, PART_NAMES, type Part, type PartKind, withPart } from '~/engine/model/vault';
import { type FieldsProps, HubFields, LinkFields, possibleHubs, ReferenceFields, SatelliteFields } from './part-fields';

export interface PartChoice {
  kind: PartKind;
  /** Absent for a new part. */
  index?: number;
  /** What a new satellite or reference table starts with. */
  columns?: string[];
}

interface PartDialogProps extends PartChoice {
  mapping: Mapping;
  ontology: Ontology;
  others: Mapping[];
  /** The source's columns, which the mapping takes on as they are used. */
  offered?: Column[];
  /** `offered` has yet to arrive. */
  isWaiting?: boolean;
  action: string;
  onEdit(edits: MappingEdit[]): unknown;
  onClose(): void;
  children?: ReactNode;
}

const FIELDS = { hubs: HubFields, links: LinkFields, satellites: SatelliteFields, references: ReferenceFields };

function blankPart({ kind, columns = [], mapping, ontology }: PartDialogProps): Part {
  const name = normaliseName(mapping.source);
  const parent = possibleHubs(mapping, ontology)[0] ?? '';
  return {
    hubs: { node: '' },
    links: { name: '', hubs: [] },
    satellites: { name, parent, columns },
    references: { name, columns },
  }[kind];
}

export function PartDialog(props: PartDialogProps): ReactElement {
  const { kind, index, mapping, ontology, others, offered = [], action, onEdit, onClose, children } = props;
  const vault = mapping.vault ?? EMPTY_VAULT;
  const work = useWork({ inline: true });
  const [state, setState] = useState({
    part: vault[kind][index ?? -1] ?? blankPart(props),
    nodeEdits: [] as MappingEdit[],
  });
  const isListed = (column: Column): boolean =>
    mapping.columns.some((own) => fileColumnFor([{ name: column.name, header: column.name }], own));
  const unlisted = offered.filter((column) => !isListed(column));
  const working = applyEdits({ ...mapping, columns: [...mapping.columns, ...unlisted] }, state.nodeEdits);

  const confirm = async (): Promise<void> => {
    const edit: MappingEdit = { op: 'set_vault', vault: withPart(vault, kind, state.part, index) };
    const edited = applyEdits(working, [edit]);
    const issuesOf = (one: Mapping): ReturnType<typeof checkVaultForm> => [
      ...checkVaultForm(one),
      ...checkVaultFit(one, ontology),
      ...checkVaultAmong(one, others),
    ];
    const known = messagesOf(issuesOf(mapping));
    refuseIssues(issuesOf(edited).filter(({ message }) => !known.includes(message)));
    const used = new Set(usedColumns(edited).map((name) => findColumn(edited.columns, name)?.name));
    const additions = unlisted
      .filter(({ name }) => used.has(name))
      .map((column): MappingEdit => ({ op: 'add_column', column }));
    await onEdit([...additions, ...state.nodeEdits, edit]);
    onClose();
  };
  const Fields = FIELDS[kind] as (fields: FieldsProps<Part>) => ReactElement;
  const { part } = state;
  return (
    <Confirm
      title={`${index === undefined ? 'New' : 'Edit the'} ${PART_NAMES[kind]}`}
      action={action}
      size="lg"
      work={work}
      isBlocked={props.isWaiting || ('node' in part && !part.node) || ('parent' in part && !part.parent)}
      onConfirm={() => work.run(confirm)}
      onCancel={onClose}
    >
      {children}
      <Fields
        {...state}
        isNew={index === undefined}
        mapping={working}
        ontology={ontology}
        others={others}
        onChange={(changed, nodeEdits = state.nodeEdits) => {
          setState({ part: changed, nodeEdits });
          work.clear();
        }}
      />
    </Confirm>
  );
}
