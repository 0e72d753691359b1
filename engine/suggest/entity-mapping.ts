import { emptyMapping, type Mapping, type Value } from '../model/mapping';
import { normaliseName } from '../model/names';
import { type Entity, named } from '../model/ontology';
import type { TableColumn } from '../model/table';

/** Reads each property from the field of its name. A key or required one that has no field is unknown in every record. */
export function mappingOntoEntity(entity: Entity, source: string, columns: readonly TableColumn[]): Mapping {
  const properties = entity.properties.flatMap(({ name, required }): [string, Value][] => {
    const column = named(columns, normaliseName(name))?.name;
    if (column !== undefined) return [[name, { column }]];
    return required || entity.key?.includes(name) ? [[name, { formula: 'null' }]] : [];
  });
  return {
    ...emptyMapping(entity.name, source),
    columns: columns.map(({ name }) => ({ name })),
    nodes: [
      {
        id: 'record',
        entity: entity.name,
        action: entity.key?.length ? 'merge' : 'create',
        properties: Object.fromEntries(properties),
      },
    ],
  };
}
