import { Group, NativeSelect } from '@mantine/core';
import type { ReactElement } from 'react';
import { PREPARER_KINDS, type PreparerChoice, type PreparerKind } from '~/engine/model/preparer';
import { capitalised } from '~/engine/model/wording';
import type { PreparerOffer } from '~/services/records/preparers';

/** What the person has chosen over the usual ones, as far as that is still on offer. */
export function choiceAmong(offer: PreparerOffer | undefined, chosen: PreparerChoice): PreparerChoice {
  const { importerId, transformerId } = { ...offer?.usual, ...chosen };
  return {
    importerId: offer?.importer.find(({ id }) => id === importerId)?.id,
    transformerId: offer?.transformer.find(({ id }) => id === transformerId)?.id,
  };
}

interface PreparerSelectsProps {
  offer: PreparerOffer;
  kinds?: readonly PreparerKind[];
  value: PreparerChoice;
  onChange(choice: PreparerChoice): void;
}

export function PreparerSelects({
  offer,
  kinds = PREPARER_KINDS,
  value,
  onChange,
}: PreparerSelectsProps): ReactElement {
  return (
    <Group grow align="flex-start">
      {kinds.map((kind) => (
        <NativeSelect
          key={kind}
          label={capitalised(kind)}
          description={offer[kind].find(({ id }) => id === value[`${kind}Id`])?.description}
          inputWrapperOrder={['label', 'input', 'description']}
          disabled={offer[kind].length === 0}
          data={[
            { value: '', label: offer[kind].length || kind === 'transformer' ? 'None' : 'None fits' },
            ...offer[kind].map(({ id, name }) => ({ value: id, label: name })),
          ]}
          value={value[`${kind}Id`] ?? ''}
          onChange={({ target }) => onChange({ ...value, [`${kind}Id`]: target.value })}
        />
      ))}
    </Group>
  );
}
