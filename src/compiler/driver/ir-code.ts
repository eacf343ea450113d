// A function of LLVM IR as the views take it.
import { Divergence, isMasked } from '../analysis/ir-divergence.ts';
import { cloneDefinition } from '../ir/clone.ts';
import type { IrDefinition } from '../ir/definition.ts';
import { rowsOf } from '../syntax/ir/print/rows.ts';
import type { IrBlockRows, IrRow } from '../syntax/ir/rows.ts';
import type { IrCode } from './code.ts';

type DefinedIr = IrCode & Required<Pick<IrCode, 'definition' | 'blocks'>>;

/** Its rows are printed when they are first wanted, so until then the function may change. */
export function irCodeOf(definition: IrDefinition): DefinedIr {
  let rows: readonly IrRow[] | undefined;
  return {
    language: 'ir',
    definition,
    get rows() {
      return (rows ??= rowsOf(definition));
    },
    get blocks() {
      return blocksOf(definition, this.rows);
    },
  };
}

export function copyOfIr(definition: IrDefinition): DefinedIr {
  return irCodeOf(cloneDefinition(definition));
}

function blocksOf(definition: IrDefinition, rows: readonly IrRow[]): IrBlockRows[] {
  const rowOf = new Map(rows.map(({ id }, row) => [id, row]));
  const placeOf = new Map(definition.blocks.map((block, place) => [block, place]));
  const divergence = new Divergence(definition);
  return definition.blocks.map((block) => ({
    name: block.spelling,
    firstRow: rowOf.get(block.id) ?? 0,
    lastRow: rowOf.get((block.last ?? block).id) ?? 0,
    successors: block.successors.map((successor) => placeOf.get(successor)!),
    hasDivergentBranch: divergence.partsLanes(block) || (!!block.terminator && isMasked(block.terminator)),
  }));
}
